using System;
using System.IO;
using System.Linq;
using System.Numerics;
using static Setpiece.Tests.Program;

namespace Setpiece.Tests
{
    /// <summary>Each mechanic through the binding, in Unity's frame. The C tests go deeper.</summary>
    internal static class Mechanics
    {
        /// <summary>A host's physics, played by a world's casts.</summary>
        internal sealed class Colliders : IColliders
        {
            private readonly World world;

            public Colliders(World world) => this.world = world;

            public bool IsBroken { get; set; }

            public bool Cast(in Query query, out QueryHit hit)
            {
                if (IsBroken)
                {
                    throw new IOException("the physics is broken");
                }
                bool isHit = world.Cast(query.Shape, query.Direction, query.Reach, out Hit met, query.Purpose);
                hit = new QueryHit { Surface = met.Body.Id, Distance = met.Distance, Point = met.Point, Normal = met.Normal };
                return isHit;
            }

            public bool Overlaps(in Query query) =>
                world.Nearest(query.Shape, 0, out Hit met, query.Purpose) && met.Body.Id != query.IgnoredSurface;

            public bool Locate(ulong surface, out Placement placement)
            {
                placement = Placement.Identity;
                return true;
            }
        }

        public static void AScenesKeyOpensItsDoorAndTheFogLifts()
        {
            using Context context = Context.ForUnity();
            using var builder = new LevelBuilder(context);
            using Shape floor = Shape.Mesh(
                context,
                new[] { new Vector3(-2, 0, 0), new Vector3(-2, 0, 30), new Vector3(2, 0, 30), new Vector3(2, 0, 0) },
                new[] { 0, 1, 2, 0, 2, 3 });
            using Shape leaf = Shape.Box(context, new Vector3(6, 6, 0.4f));
            builder.Add("Floor", Placement.Identity, floor);
            builder.Add("Start", Placement.At(new Vector3(0, 0, 2)), null, "{\"setpiece\": \"start\"}", Vector3.UnitZ);
            builder.Add("clé", Placement.At(new Vector3(1, 0, 8)), null, "{\"setpiece\": \"key\"}");
            uint gate = builder.Add("Gate", Placement.At(new Vector3(0, 3, 15)), leaf, "{\"setpiece\": \"door\", \"key\": \"clé\"}");
            builder.Add("Exit", Placement.At(new Vector3(0, 0, 28)), null, "{\"setpiece\": \"exit\"}");
            using Level level = builder.Build(new LevelOptions { Player = context.DefaultPlayer });
            Check(level.Things.Single(thing => thing.Node == gate).Key == "clé", "the gate asks for its key");
            Near(level.Player.Facing, Vector3.UnitZ, 0.001f);

            using Audit audit = level.Audit();
            Check(audit.IsCompletable && audit.WasPlayed && audit.Findings.Count == 0, "the level is sound");
            using Map baked = level.Bake();
            using Map map = Map.Load(context, baked.Save());
            Check(Math.Abs(map.Area - 120) < 12, $"{map.Area} is about 30 by 4");
            using var fog = new Fog(map);
            using var world = new World(context, level);
            Player player = world.AddPlayer(level.Player);
            byte[] beginning = world.Save();
            for (uint step = 0; step < audit.StepCount; step++)
            {
                player.SetInput(audit.GetInput(step, player.State.Feet));
                world.Step(Step);
                fog.Step(player.State.Feet, Step);
            }
            Check(player.GetItem("clé") == 1 && player.State.Feet.Z > 26, "the player has the key, and is at the exit");
            Check(fog.SeenAt(new Vector3(0, 0, 20)) == Seen.Explored, "the way is explored");
            Check(fog.Values.Length == fog.GetVertices().Length, "each vertex has a value");
            Check(fog.GetTriangles().Length == 3 * fog.GetFloors().Length, "each triangle has a floor");
            Check(fog.Markers.ToArray().Any(marker => marker.Name == "clé"), "the key is marked");
            fog.Follow(world);
            Check(fog.Markers.ToArray().All(marker => marker.Name != "clé"), "the key's marker is gone");
            world.Load(beginning);
            Check(player.GetItem("clé") == 0 && player.State.Feet.Z == 2, "the save is put back");
        }

        public static void ACrawlerCatchesThePlayerAndAGazeSeesIt()
        {
            using Context context = Context.ForUnity();
            using World world = Yard(context);
            Player player = world.AddPlayer(context.DefaultPlayer);
            CrawlerDef def = context.DefaultCrawler;
            def.Position = new Vector3(8, 0, -3);
            def.Stalks = false;
            Crawler crawler = world.AddCrawler(def);
            crawler.Lure(Vector3.Zero);
            WorldEvent caught = RunUntil(world, EventKind.CrawlerCaught);
            Check(caught.Player == player && caught.Crawler == crawler, "it names both");
            Check(crawler.GetFeet(stackalloc Foot[8]).Length == 5 && world.Crawlers[0].Crawler == crawler, "it has five feet");

            Gaze gaze = world.AddGaze(context.DefaultGaze);
            gaze.Place(Placement.At(new Vector3(5, 1, 0)));
            world.SetCamera(new Viewpoint
            {
                Position = Vector3.UnitY,
                Forward = Vector3.UnitX,
                Up = Vector3.UnitY,
                FieldOfView = 1,
                Aspect = 1.5f,
            });
            Check(RunUntil(world, EventKind.GazeDwelt).Gaze == gaze && gaze.Progress == 1, "the gaze dwells");
        }

        public static void APartFliesToItsSlot()
        {
            using Context context = Context.ForUnity();
            using var world = new World(context);
            using Shape lid = Shape.Cylinder(context, 0.2f, 0.05f);
            using Shape pot = Shape.Ball(context, 0.2f);
            Puzzle puzzle = world.AddPuzzle(context.DefaultPuzzle, pot, new[] { new Part(lid, Placement.At(Vector3.UnitY / 4)) });
            puzzle.PickPart(0);
            puzzle.PickSlot(0);
            Check(RunUntil(world, EventKind.AssemblyFinished).Assembly == puzzle, "it names the puzzle");
            Near(puzzle.GetParts(stackalloc PartState[1])[0].Transform.Position, Vector3.UnitY / 4, 0.001f);
        }

        public static void AVaulterAsksTheHostAndPassesOnItsException()
        {
            using Context context = Context.ForUnity();
            using World world = Yard(context);
            var colliders = new Colliders(world) { IsBroken = true };
            using var vaulter = new Vaulter(context, context.DefaultVault, colliders);
            var approach = new Approach { Feet = new Vector3(0, 0, 4.2f), Direction = Vector3.UnitZ };
            Throws<IOException>(() => vaulter.TryVault(approach, out _), "the physics is broken");
            colliders.IsBroken = false;
            Check(vaulter.TryVault(approach, out Refusal refusal), refusal.ToString());
            VaultPose pose;
            do
            {
                pose = vaulter.Step(Step);
            }
            while (pose.IsVaulting);
            Check(pose.HasEnded && pose.Root.Z > 5.4f && Math.Abs(pose.Root.Y) < 0.02f, $"{pose.Root} is beyond the wall");
        }

        /// <summary>A floor, with a wall 1 m high across it at z = 5.</summary>
        internal static World Yard(Context context)
        {
            var world = new World(context);
            using Shape cube = Shape.Box(context, Vector3.One);
            BodyDef def = context.DefaultBody;
            def.Transform = new Placement(new Vector3(0, -0.5f, 0), Quaternion.Identity, new Vector3(30, 1, 30));
            world.AddBody(cube, def);
            def.Transform = new Placement(new Vector3(0, 0.5f, 5), Quaternion.Identity, new Vector3(8, 1, 0.3f));
            world.AddBody(cube, def);
            return world;
        }

        private static WorldEvent RunUntil(World world, EventKind kind)
        {
            for (float seconds = 0; seconds < 30; seconds += Step)
            {
                world.Step(Step);
                foreach (ref readonly WorldEvent happened in world.Events)
                {
                    if (happened.Kind == kind)
                    {
                        return happened;
                    }
                }
            }
            throw new TimeoutException($"there was no {kind}");
        }
    }
}
