/// What runs a queue's work and keeps its time: Dispatch, or a test's virtual clock.
package protocol QueueBackend: AnyObject, Sendable {
    /// Nanoseconds since an arbitrary moment.
    var now: UInt64 { get }

    func isCurrent() -> Bool
    /// Runs `f` after the work that is already waiting, and returns when it is done. The queue is not current.
    func sync(_ f: () -> Void)
    func submit(_ f: @escaping () -> Void)
    func submit(after wait: Wait, _ f: @escaping () -> Void)
    /// Returns the action that stops the timer.
    func startTimer(after wait: Wait, kind: TimerKind, _ f: @escaping () -> Void) -> () -> Void
}

package enum TimerKind {
    case once
    case repeating
    /// Once, counting the time that the device sleeps, and at most `tolerance` seconds late.
    case wallClock(tolerance: Double)
}

/// A caller's time in seconds, made safe for any clock.
package struct Wait {
    /// About a hundred years, which leaves room in 63 bits of nanoseconds.
    private static let forever: Double = 100 * 365 * 86_400
    /// The shortest period of a repeating timer, so that a period of 0 does not spin a core.
    private static let shortestPeriod: UInt64 = 100_000

    package let nanoseconds: UInt64

    /// Negative and NaN times become 0. Returns `nil` for a wait that never ends.
    package init?(seconds: Double) {
        if seconds >= Wait.forever { return nil }
        nanoseconds = seconds > 0 ? UInt64((seconds * 1e9).rounded()) : 0
    }

    init(nanoseconds: UInt64) {
        self.nanoseconds = nanoseconds
    }

    /// The nanoseconds between the ticks of a repeating timer.
    package var period: UInt64 { max(nanoseconds, Wait.shortestPeriod) }
}
