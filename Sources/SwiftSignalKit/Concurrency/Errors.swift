/// Carries a signal's failure that is not an `Error` to code that can only throw one.
public struct SignalFailure<E: Sendable>: Error {
    /// What the signal failed with.
    public let payload: E

    /// Wraps `payload`.
    public init(payload: E) {
        self.payload = payload
    }
}

extension SignalFailure: Equatable where E: Equatable {}

/// The error of waiting for the first value of a signal that completes without one.
public struct EmptySignalError: Error, Equatable, CustomStringConvertible {
    /// Creates the error.
    public init() {}

    /// Says what happened.
    public var description: String { "The signal completed without a value." }
}

/// The failure itself if it is an `Error`, and a `SignalFailure` otherwise.
package func thrownError<E: Sendable>(for failure: E) -> any Error {
    failure as? any Error ?? SignalFailure(payload: failure)
}
