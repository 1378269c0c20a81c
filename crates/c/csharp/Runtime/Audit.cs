#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>Something that a designer should look at. Its texts give lengths in metres with Y up.</summary>
    public sealed class Finding
    {
        public FindingKind Kind { get; internal set; }

        /// <summary>What is wrong, in words.</summary>
        public string Message { get; internal set; } = "";

        /// <summary>The ammo, class, key or node that it concerns.</summary>
        public string About { get; internal set; } = "";

        /// <summary>The things and meshes that it comes of, each with its line or its node's path.</summary>
        public IReadOnlyList<string> Causes { get; internal set; } = Array.Empty<string>();
        public Vector3 Position { get; internal set; }

        /// <summary>Whether the rules list it as accepted.</summary>
        public bool IsAccepted { get; internal set; }
    }

    /// <summary>What is wrong with a level, and the route through it. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Audit : NativeObject
    {
        /// <summary>The length of one of the bot's steps.</summary>
        public const float StepSeconds = 1f / Native.SP_BOT_STEPS_PER_SECOND;

        private readonly SpAuditInfo info;

        internal Audit(SpAudit audit) : base(audit.Id)
        {
            SpAuditInfo found;
            Check(Native.sp_audit_get_info(Handle, &found, SizeOf<SpAuditInfo>()));
            info = found;
            Warnings = LinesAt(found.Warnings);
            Route = ToArray<Vector3>((id, items, capacity, count) =>
                Native.sp_audit_get_route(new SpAudit { Id = id }, items, capacity, count));
            SpFinding[] findings = ToArray<SpFinding>((id, items, capacity, count) =>
                Native.sp_audit_get_findings(new SpAudit { Id = id }, items, SizeOf<SpFinding>(), capacity, count));
            Findings = Array.ConvertAll(findings, Describe);
        }

        /// <summary>Whether a route leads to an exit.</summary>
        public bool IsCompletable => info.IsCompletable;

        /// <summary>Whether a bot got from the start to an exit with a player's inputs alone.</summary>
        public bool WasPlayed => info.WasPlayed;

        /// <summary>In the order that the route meets them.</summary>
        public IReadOnlyList<Finding> Findings { get; }

        /// <summary>What was skipped or guessed.</summary>
        public IReadOnlyList<string> Warnings { get; }

        /// <summary>The corners of the route, at the feet.</summary>
        public IReadOnlyList<Vector3> Route { get; }
        public float RouteLength => info.RouteLength;
        public uint PickupCount => info.PickupCount;
        public uint ReachablePickupCount => info.ReachablePickupCount;

        /// <summary>Where the bot's feet began.</summary>
        public Vector3 Start => info.Start;

        /// <summary>How many steps the bot played.</summary>
        public uint StepCount => info.StepCount;

        private SpAudit Handle => new SpAudit { Id = Id };

        /// <summary>What the bot did in a step. If your player's feet are off its track, the input leans back towards it.</summary>
        public PlayerInput GetInput(uint step, Vector3 feet)
        {
            PlayerInput input;
            Check(Native.sp_audit_get_input(Handle, step, feet, &input, SizeOf<PlayerInput>()));
            return input;
        }

        /// <summary>Writes an HTML page with the map, the route and the findings, in place of any file at the path.</summary>
        public void WriteReport(string path)
        {
            using var text = new Utf8(path);
            Check(Native.sp_audit_write_report(Handle, text.Pointer));
        }

        private protected override void Destroy() => Native.sp_audit_destroy(Handle);

        private Finding Describe(SpFinding finding) => new Finding
        {
            Kind = finding.Kind,
            Message = TextAt(finding.Message),
            About = TextAt(finding.About),
            Causes = LinesAt(finding.Causes),
            Position = finding.Position,
            IsAccepted = finding.IsAccepted,
        };
    }
}
