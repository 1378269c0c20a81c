using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Numerics;
using static Setpiece.Tests.Program;

namespace Setpiece.Tests
{
    /// <summary>Plays the inputs that the Rust twin recorded, and checks that they end in the twin's state.</summary>
    internal sealed class Replay
    {
        private readonly Queue<string> words =
            new Queue<string>(File.ReadAllText(RecordingPath).Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));
        private readonly Func<Vector3, Vector3> toHost;
        private readonly float unitsPerMetre;

        private Replay(Func<Vector3, Vector3> toHost, float unitsPerMetre)
        {
            this.toHost = toHost;
            this.unitsPerMetre = unitsPerMetre;
        }

        public static void TheReplayEndsExactlyAsRustsDoes() => new Replay(way => way, 1).Play(new Context(), 0);

        public static void InUnitysFrameItEndsInTheMirroredPlace() =>
            new Replay(way => new Vector3(-way.X, way.Y, way.Z), 1).Play(Context.ForUnity(), 0);

        public static void InUnrealsFrameItEndsWithinAMillimetre() =>
            new Replay(way => new Vector3(way.X, way.Z, way.Y), 100).Play(new Context(true, true, 100), 0.1f);

        private float Number() => float.Parse(words.Dequeue(), CultureInfo.InvariantCulture);
        private bool Flag() => Number() != 0;
        private Vector3 Way() => toHost(new Vector3(Number(), Number(), Number()));
        private Vector3 Point() => Way() * unitsPerMetre;

        private void Play(Context context, float tolerance)
        {
            using Level level = Level.Read(context, LevelPath);
            using var world = new World(context, level);
            context.Dispose();
            PlayerDef def = level.Player;
            def.Feet = Point();
            Player player = world.AddPlayer(def);
            for (float left = Number(); left > 0; left--)
            {
                player.SetInput(new PlayerInput
                {
                    Walk = Way(),
                    Face = Way(),
                    ShotFrom = Point(),
                    ShotDirection = Way(),
                    Monster = (uint)Number(),
                    Fights = Flag(),
                    Run = Flag(),
                    Crouch = Flag(),
                    Jump = Flag(),
                });
                world.Step(Step);
            }

            Near(player.State.Feet, Point(), tolerance);
            Near(player.State.Velocity, Point(), tolerance);
            Check(world.Things.Length == Number(), "there are as many things");
            foreach (ThingState thing in world.Things)
            {
                Near(thing.Offset.Position, Point(), tolerance);
                Check(thing.TimesSetOff == Number() && thing.IsGone == Flag(), "a thing is as the twin's is");
            }
            for (float left = Number(); left > 0; left--)
            {
                Check(player.GetItem(words.Dequeue()) == Number(), "the player has the twin's items");
            }
        }
    }
}
