import Foundation

/// Waits that grow exponentially, with a random part so that many clients do not retry in step.
public struct RetryBackoff: Sendable, Equatable {
    /// The seconds before the first retry, without jitter. Negative or NaN counts as 0.
    public var initialDelay: Double
    /// The factor from one wait to the next. Below 1 or NaN counts as 1.
    public var multiplier: Double
    /// The longest wait, in seconds. Negative or NaN counts as 0.
    public var maxDelay: Double
    /// The largest share of a wait that is taken off at random: from 0 to 1, to which it is clamped. NaN counts as 0.
    public var jitter: Double
    /// How many times to subscribe again, or `nil` for no limit.
    public var maxRetries: Int?

    /// Creates a policy.
    public init(
        initialDelay: Double = 1, multiplier: Double = 2, maxDelay: Double = 60, jitter: Double = 0.5,
        maxRetries: Int? = nil
    ) {
        self.initialDelay = initialDelay
        self.multiplier = multiplier
        self.maxDelay = maxDelay
        self.jitter = jitter
        self.maxRetries = maxRetries
    }

    /// The seconds to wait before the given retry, counting from 1. With jitter, each call gives another result.
    public func delay(beforeRetry number: Int) -> Double {
        guard initialDelay > 0, maxDelay > 0 else { return 0 }
        let growth: Double = pow(multiplier > 1 ? multiplier : 1, max(0, Double(number) - 1))
        let share: Double = jitter > 0 ? min(jitter, 1) : 0
        return min(initialDelay * growth, maxDelay) * (1 - share * Double.random(in: 0..<1))
    }
}
