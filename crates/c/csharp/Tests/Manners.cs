using System;
using System.IO;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;
using static Setpiece.Tests.Program;

namespace Setpiece.Tests
{
    /// <summary>Exceptions, disposal and garbage.</summary>
    internal static class Manners
    {
        public static void EachErrorIsTheExceptionThatCSharpWouldThrow()
        {
            using var context = new Context();
            var world = new World(context);
            Player player = world.AddPlayer(context.DefaultPlayer);
            Throws<ArgumentException>(() => world.Step(float.NaN), "`seconds` is NaN");
            Throws<ArgumentException>(() => world.AddPlayer(default), "size");
            Throws<ArgumentNullException>(() => player.GetItem(null!), "`item` is null");
            Throws<SetpieceException>(() => Level.Read(context, "naïve.map"), "naïve.map");
            Throws<SetpieceException>(
                () => Level.Read(context, "keep.map", File.ReadAllBytes(LevelPath), new LevelOptions { RulesText = "acuracy = 1" }),
                "acuracy");
            world.Dispose();
            world.Dispose();
            Throws<ObjectDisposedException>(() => world.Step(Step), "world");
            Throws<ObjectDisposedException>(() => player.Launch(Vector3.One), "player");
            player.Dispose();
        }

        public static void AWorldThatIsForgottenIsFreed()
        {
            // Mono looks for references on every stack, so the world is made on one that is then gone.
            Player player = default;
            var thread = new Thread(() => player = PlayerOfForgottenWorld());
            thread.Start();
            thread.Join();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Throws<ObjectDisposedException>(() => player.Launch(Vector3.One), "destroyed");
        }

        public static void AWarmFrameLeavesNoGarbage()
        {
            using Context context = Context.ForUnity();
            using Level level = Level.Read(context, LevelPath);
            using Audit audit = level.Audit();
            using Map map = level.Bake();
            using var fog = new Fog(map);
            using var world = new World(context, level);
            using World yard = Mechanics.Yard(context);
            using var vaulter = new Vaulter(context, context.DefaultVault, new Mechanics.Colliders(yard));
            PlayerDef def = level.Player;
            def.Feet = audit.Start;
            Player player = world.AddPlayer(def);
            CrawlerDef monster = context.DefaultCrawler;
            monster.Position = audit.Start;
            Crawler crawler = world.AddCrawler(monster);
            byte[] beginning = world.Save();

            int events = 0;
            long garbage = 0;
            // A marker's texts are decoded when it first shows, and the second run shows those that the first ran past.
            for (int run = 0; run < 3; run++)
            {
                world.Load(beginning);
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (uint step = 0; step < audit.StepCount; step++)
                {
                    events += PlayFrame(world, player, crawler, fog, audit.GetInput(step, player.State.Feet));
                    if (!vaulter.Step(Step).IsVaulting)
                    {
                        vaulter.TryVault(new Approach { Feet = new Vector3(0, 0, 4.2f), Direction = Vector3.UnitZ }, out _);
                    }
                }
                garbage = GC.GetAllocatedBytesForCurrentThread() - before;
                Check(run > 0 || garbage > 0, "this runtime counts the buffers that the first run makes");
            }
            Check(events > 0 && garbage == 0, $"{garbage} bytes of garbage is none");
        }

        private static int PlayFrame(World world, Player player, Crawler crawler, Fog fog, PlayerInput input)
        {
            player.SetInput(input);
            world.Step(Step);
            fog.Step(player.GetState(0.5f).Feet, Step);
            fog.Follow(world);
            _ = fog.Values;
            _ = fog.Markers;
            _ = world.Things;
            _ = world.Crawlers;
            _ = crawler.GetFeet(stackalloc Foot[5]);
            _ = player.GetVaultPose();
            _ = player.GetItem("silver");
            return world.Events.Length;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static Player PlayerOfForgottenWorld()
        {
            using var context = new Context();
            return new World(context).AddPlayer(context.DefaultPlayer);
        }
    }
}
