import Dispatch

/// When a queue is to run a piece of work.
struct Schedule {
    enum Kind {
        case once
        case repeating
        /// Once, counting the time that the device sleeps, and at most `tolerance` seconds late.
        case wallClock(tolerance: Double)
    }

    let seconds: Double
    var kind: Kind = .once

    var repeats: Bool {
        if case .repeating = kind { true } else { false }
    }
}

/// A caller's time in seconds, made safe for any clock.
struct Wait {
    /// About a hundred years, which leaves room in 63 bits of nanoseconds.
    private static let forever: Double = 100 * 365 * 86_400
    /// The shortest period of a repeating timer, so that a period of 0 does not spin a core.
    private static let shortestPeriod: Double = 0.0001

    let seconds: Double

    /// Negative and NaN times become 0. Returns `nil` for a wait that never ends.
    init?(seconds: Double) {
        if seconds >= Wait.forever { return nil }
        self.seconds = seconds > 0 ? seconds : 0
    }

    var period: Double { max(seconds, Wait.shortestPeriod) }

    /// How late the system may fire to save power: a tenth of the wait, within `tolerance`.
    func leeway(atMost tolerance: Double) -> DispatchTimeInterval {
        let leeway: Double = tolerance > 0 ? min(tolerance, seconds / 10) : 0
        return .milliseconds(Int(min(leeway * 1000, Double(Int32.max))))
    }
}
