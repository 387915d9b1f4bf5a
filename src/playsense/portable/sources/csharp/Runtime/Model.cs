using System;
using System.Collections.Generic;
using Playsense.Internal;

namespace Playsense
{
    /// <summary>An argument or a save was refused. The model is as it was before the call.</summary>
    public sealed class PlaysenseException : Exception
    {
        internal PlaysenseException(string message) : base(message) { }
    }

    /// <summary>
    /// What every model has: native memory and a save. Calls on one model take turns, so any thread
    /// may make them.
    /// </summary>
    public abstract class Model : IDisposable
    {
        readonly Handle handle = new Handle();
        readonly string className;

        // Here and below, the arguments are each parameter's name and then its value.
        internal Model(string className, string constructor, params object[] arguments)
        {
            this.className = className;
            try
            {
                Call(constructor, arguments);
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>Returns a save, which loads in Python, JavaScript and C too.</summary>
        public string ToJson() => JsonOf(Call("to_json"));

        /// <summary>Frees the native memory now. Otherwise the garbage collector does so later.</summary>
        public void Dispose() => handle.Dispose();

        internal object Turnstile => handle;

        internal Answer Call(string method, params object[] arguments) =>
            Run(arguments, it => Native.playsense_call(it, className, method));

        internal string JsonOf(Answer answer) =>
            Run(new object[0], it => Native.playsense_json_of(it, answer.ToBytes())).Text;

        /// <summary>Keeps the native object alive until the call ends, even if it is disposed meanwhile.</summary>
        internal IntPtr Hold(List<Handle> held)
        {
            if (handle.IsClosed) throw new ObjectDisposedException(GetType().Name);
            bool added = false;
            handle.DangerousAddRef(ref added);
            held.Add(handle);
            return handle.DangerousGetHandle();
        }

        Answer Run(object[] arguments, Func<IntPtr, IntPtr> call)
        {
            var held = new List<Handle>(3);
            lock (Turnstile)
            {
                IntPtr it = Hold(held);
                try
                {
                    foreach (object argument in arguments) Arguments.Put(it, argument, held);
                    return Answer.At(call(it));
                }
                catch
                {
                    Native.playsense_cancel(it);
                    throw;
                }
                finally
                {
                    foreach (Handle each in held) each.DangerousRelease();
                }
            }
        }
    }

    /// <summary>How a player is beyond all that the game can set them.</summary>
    public enum Reach
    {
        /// <summary>Even the hardest is too easy.</summary>
        TooStrong,
        /// <summary>Even the easiest is too hard.</summary>
        TooWeak,
    }

    /// <summary>What a player would take from an offer.</summary>
    public sealed class Prediction<TKey>
    {
        /// <summary>The chance of each thing on offer.</summary>
        public IReadOnlyDictionary<TKey, double> Chances { get; }
        /// <summary>The chance that they take nothing.</summary>
        public double None { get; }

        internal Prediction(Answer answer, Func<Answer, TKey> readKey)
        {
            var chances = new Dictionary<TKey, double>();
            foreach (var entry in answer.Entries())
            {
                if (entry.Key.IsNull) None = entry.Value.Number;
                else chances[readKey(entry.Key)] = entry.Value.Number;
            }
            Chances = chances;
        }
    }
}
