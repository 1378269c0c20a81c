// Animates the bot's run on each level's map. Time is counted in the run's steps.

// The pieces of a level's track, in the order of play.
function readPieces(map) {
  const pieces = [];
  for (const trail of map.querySelectorAll(".trail")) {
    const points = trail.dataset.points.split(",").map((words) => {
      const [step, x, y] = words.split(" ").map(Number);
      return { step, x, y };
    });
    pieces.push({ trail, points, panel: trail.parentNode });
  }
  return pieces.sort((a, b) => a.points[0].step - b.points[0].step);
}

// The points of a piece that have been passed at a step. The last is where the bot is, or where it left the piece.
function passedPoints(points, step) {
  const passed = points.filter((point) => point.step <= step);
  const from = passed.at(-1);
  const to = points[passed.length];
  if (from && to) {
    const share = (step - from.step) / (to.step - from.step);
    passed.push({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
  }
  return passed;
}

// Draws the trail up to a step and the marker at its end, and gives the panel that the marker is in.
function drawRun(pieces, step) {
  let panel;
  let place;
  for (const piece of pieces) {
    const passed = passedPoints(piece.points, step);
    const data = passed.map((point, index) => `${index ? "L" : "M"}${point.x} ${point.y}`).join("");
    if (piece.trail.getAttribute("d") !== data) piece.trail.setAttribute("d", data);
    piece.panel.lastChild.setAttribute("visibility", "hidden");
    if (passed.length > 0) {
      panel = piece.panel;
      place = passed.at(-1);
    }
  }
  panel.lastChild.setAttribute("visibility", "visible");
  panel.lastChild.setAttribute("transform", `translate(${place.x} ${place.y})`);
  return panel;
}

// Scrolls the page to a marker that is out of sight.
function scrollToMarker(marker, controls) {
  const box = marker.getBoundingClientRect();
  if (box.top < controls.getBoundingClientRect().bottom || box.bottom > innerHeight) {
    scrollBy(0, box.top - innerHeight / 2);
  }
}

function setUpReplay(controls) {
  const pieces = readPieces(controls.parentNode);
  const button = controls.querySelector("button");
  const scrubber = controls.querySelector("input");
  const speed = controls.querySelector("select");
  const clock = controls.querySelector(".clock");
  const stepSeconds = Number(controls.dataset.stepSeconds);
  const lastStep = Number(scrubber.max);
  // A tab that was hidden goes on from where it was, since no frame counts for more seconds than this.
  const longestFrame = 0.25;
  let step = lastStep;
  let frameRequest = null;
  // The page follows the marker from storey to storey only once the reader has used the controls.
  let follows = false;
  let followedPanel = null;

  function show(newStep) {
    step = Math.min(newStep, lastStep);
    const panel = drawRun(pieces, step);
    const time = `${(step * stepSeconds).toFixed(1)} of ${(lastStep * stepSeconds).toFixed(1)} s`;
    scrubber.value = step;
    scrubber.setAttribute("aria-valuetext", time);
    clock.textContent = `${time} · storey ${panel.dataset.storey}`;
    if (follows && panel !== followedPanel) {
      followedPanel = panel;
      scrollToMarker(panel.lastChild, controls);
    }
  }

  function pause() {
    cancelAnimationFrame(frameRequest);
    frameRequest = null;
    button.textContent = "Play";
  }

  function play() {
    let lastTime = null;
    function advance(time) {
      const seconds = Math.min((time - (lastTime ?? time)) / 1000, longestFrame);
      lastTime = time;
      show(step + (seconds * Number(speed.value)) / stepSeconds);
      if (step < lastStep) frameRequest = requestAnimationFrame(advance);
      else pause();
    }
    if (step === lastStep) show(0);
    button.textContent = "Pause";
    frameRequest = requestAnimationFrame(advance);
  }

  // The run plays by itself once, when its map comes into view, unless the reader has asked for less motion.
  const autoplay = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) {
      autoplay.disconnect();
      play();
    }
  });
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) autoplay.observe(controls);

  function takeControl() {
    autoplay.disconnect();
    follows = true;
    followedPanel = null;
  }

  button.addEventListener("click", () => {
    takeControl();
    if (frameRequest === null) play();
    else pause();
  });
  scrubber.addEventListener("input", () => {
    takeControl();
    pause();
    show(Number(scrubber.value));
  });
  controls.hidden = false;
  show(lastStep);
}

for (const controls of document.querySelectorAll(".controls")) setUpReplay(controls);
