#nullable enable
using System;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    public unsafe partial struct Player : IEquatable<Player>, IDisposable
    {
        /// <summary>Where the last step left them.</summary>
        public readonly PlayerState State => GetState(1);

        /// <summary>Where to draw them, when a share of the time from the last step to the next has gone, from 0 to 1.</summary>
        public readonly PlayerState GetState(float share)
        {
            PlayerState state;
            Check(Native.sp_player_get_state(this, share, &state, SizeOf<PlayerState>()));
            return state;
        }

        /// <summary>Their pose in a vault, blended in the same way.</summary>
        public readonly VaultPose GetVaultPose(float share = 1)
        {
            VaultPose pose;
            Check(Native.sp_player_get_vault_pose(this, share, &pose, SizeOf<VaultPose>()));
            return pose;
        }

        /// <summary>Sets what they do from the next step on. A shot or a fight happens once.</summary>
        public readonly void SetInput(PlayerInput input) =>
            Check(Native.sp_player_set_input(this, &input, SizeOf<PlayerInput>()));

        /// <summary>Changes what they can do. They stay where they are, and a vault that was tuned goes back to the def's.</summary>
        public readonly void SetDef(PlayerDef def) => Check(Native.sp_player_set_def(this, &def));

        /// <summary>Tunes their vault and mantle.</summary>
        public readonly void SetVault(VaultDef def) => Check(Native.sp_player_set_vault(this, &def));

        /// <summary>Puts them somewhere else, at rest. With no facing they keep the one that they have.</summary>
        public readonly void Place(Vector3 feet, Vector3 facing = default) => Check(Native.sp_player_place(this, feet, facing));

        /// <summary>Throws them, as a jump pad or a blast does.</summary>
        public readonly void Launch(Vector3 velocity) => Check(Native.sp_player_launch(this, velocity));

        /// <summary>How many of an item they have. A key goes by its name, and a pickup by its class.</summary>
        public readonly uint GetItem(string item)
        {
            using var text = new Utf8(item);
            uint amount;
            Check(Native.sp_player_get_item(this, text.Pointer, &amount));
            return amount;
        }

        public readonly void SetItem(string item, uint amount)
        {
            using var text = new Utf8(item);
            Check(Native.sp_player_set_item(this, text.Pointer, amount));
        }

        /// <summary>Takes it out of its world.</summary>
        public readonly void Dispose() => CheckDestroyed(Native.sp_player_destroy(this));

        public readonly bool Equals(Player other) => Id == other.Id;
        public override readonly bool Equals(object? obj) => obj is Player other && Equals(other);
        public override readonly int GetHashCode() => Id.GetHashCode();
        public static bool operator ==(Player left, Player right) => left.Equals(right);
        public static bool operator !=(Player left, Player right) => !left.Equals(right);
    }
}
