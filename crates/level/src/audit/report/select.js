// Marks one finding in the list, on the map and on the chart.
document.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-finding]");
  if (!chosen) return;
  chosen.closest("section").querySelector(".switch input").checked = true;
  for (const part of document.querySelectorAll("[data-finding]")) {
    part.classList.toggle("chosen", part.dataset.finding === chosen.dataset.finding);
  }
});
