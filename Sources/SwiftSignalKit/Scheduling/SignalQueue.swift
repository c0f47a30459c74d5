/// Runs signals from different callers one at a time, in the order they were subscribed.
public final class SignalQueue: Sendable {
    /// Each turn completes when its caller's subscription has been cleaned up.
    private let turns: ValuePipe<Signal<Never, NoError>> = ValuePipe()

    /// Creates an empty queue. The inspector shows it, and its backlog, at `file` and `line`.
    public init(file: String = #fileID, line: Int = #line) {
        queue(turns.signal().unnamed).named("SignalQueue").start(file: file, line: line)
    }

    /// A signal that waits for its turn, then runs `signal`.
    ///
    /// Its events, an error included, go only to its own subscriber. Disposal gives up the turn or the place in line.
    public func enqueue<T, E>(_ signal: Signal<T, E>) -> Signal<T, E> {
        Signal(nesting: { [turns] sink in
            let input: Lifetime = sink.lifetime.child()
            let work: ScheduledWork = input.work { signal.source.subscribe(sink.forwarding(in: input)) }
            turns.putNext(
                Signal { turn in
                    work.runOnce()
                    input.add(CleanupAction(turn.putCompletion))
                    return EmptyDisposable
                }.named("turn"))
        })
    }
}
