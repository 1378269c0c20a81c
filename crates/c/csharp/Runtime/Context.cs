#nullable enable
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>
    /// Says which way is up, the handedness, and the unit of length. All that is made with it takes and gives points,
    /// rotations, lengths and speeds in those terms. Any thread may use it.
    /// </summary>
    public sealed unsafe class Context : NativeObject
    {
        /// <summary>The default is right-handed metres with Y up.</summary>
        public Context(bool isZUp = false, bool isLeftHanded = false, float unitsPerMetre = 1)
            : base(Create(isZUp, isLeftHanded, unitsPerMetre)) { }

        /// <summary>Left-handed metres with Y up.</summary>
        public static Context ForUnity() => new Context(isLeftHanded: true);

        internal SpContext Handle => new SpContext { Id = Id };

        /// <summary>A person's size and pace, at the origin.</summary>
        public PlayerDef DefaultPlayer
        {
            get
            {
                PlayerDef def;
                Check(Native.sp_player_def_init(Handle, &def, SizeOf<PlayerDef>()));
                return def;
            }
        }

        /// <summary>A person's vault.</summary>
        public VaultDef DefaultVault
        {
            get
            {
                VaultDef def;
                Check(Native.sp_vault_def_init(Handle, &def, SizeOf<VaultDef>()));
                return def;
            }
        }

        public FogDef DefaultFog
        {
            get
            {
                FogDef def;
                Check(Native.sp_fog_def_init(Handle, &def, SizeOf<FogDef>()));
                return def;
            }
        }

        /// <summary>Every layer blocks everything.</summary>
        public WorldDef DefaultWorld
        {
            get
            {
                WorldDef def;
                Check(Native.sp_world_def_init(&def, SizeOf<WorldDef>()));
                return def;
            }
        }

        /// <summary>A fixed body at the origin, on layer 1.</summary>
        public BodyDef DefaultBody
        {
            get
            {
                BodyDef def;
                Check(Native.sp_body_def_init(&def, SizeOf<BodyDef>()));
                return def;
            }
        }

        /// <summary>The built-in creature, at the origin.</summary>
        public CrawlerDef DefaultCrawler
        {
            get
            {
                CrawlerDef def;
                Check(Native.sp_crawler_def_init(Handle, &def, SizeOf<CrawlerDef>()));
                return def;
            }
        }

        /// <summary>A ball half a metre wide, at the origin.</summary>
        public GazeDef DefaultGaze
        {
            get
            {
                GazeDef def;
                Check(Native.sp_gaze_def_init(Handle, &def, SizeOf<GazeDef>()));
                return def;
            }
        }

        public PuzzleDef DefaultPuzzle
        {
            get
            {
                PuzzleDef def;
                Check(Native.sp_assembly_def_init(&def, SizeOf<PuzzleDef>()));
                return def;
            }
        }

        private protected override void Destroy() => Native.sp_context_destroy(Handle);

        private static ulong Create(bool isZUp, bool isLeftHanded, float unitsPerMetre)
        {
            SpContextDef def;
            Interop.Check(Native.sp_context_def_init(&def, SizeOf<SpContextDef>()));
            def.IsZUp = isZUp;
            def.IsLeftHanded = isLeftHanded;
            def.UnitsPerMetre = unitsPerMetre;
            SpContext context;
            Interop.Check(Native.sp_context_create(&def, &context));
            return context.Id;
        }
    }
}
