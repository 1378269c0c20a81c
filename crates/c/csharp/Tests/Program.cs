using System;
using System.Numerics;
using System.Reflection;

namespace Setpiece.Tests
{
    /// <summary>Runs every public static method of the test classes. It is given a level, and the twin's recording of it.</summary>
    internal static class Program
    {
        public const float Step = Audit.StepSeconds;

        public static string LevelPath { get; private set; } = "";
        public static string RecordingPath { get; private set; } = "";

        public static void Check(bool holds, string what)
        {
            if (!holds)
            {
                throw new InvalidOperationException("This does not hold: " + what);
            }
        }

        public static void Near(Vector3 got, Vector3 expected, float tolerance) =>
            Check(Vector3.Distance(got, expected) <= tolerance, $"{got} is within {tolerance} of {expected}");

        public static void Throws<T>(Action action, string words) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                Check(exception.Message.Contains(words), $"\"{exception.Message}\" has \"{words}\" in it");
                return;
            }
            Check(false, $"it throws {typeof(T).Name}");
        }

        private static void Main(string[] arguments)
        {
            LevelPath = arguments[0];
            RecordingPath = arguments[1];
            foreach (Type tests in new[] { typeof(Replay), typeof(Mechanics), typeof(Manners) })
            {
                foreach (MethodInfo test in tests.GetMethods(BindingFlags.Public | BindingFlags.Static))
                {
                    test.Invoke(null, null);
                    Console.WriteLine($"{test.Name} ... ok");
                }
            }
        }
    }
}
