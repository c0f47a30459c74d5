// swift-format-ignore: AlwaysUseLowerCamelCase
/// One event of a signal, as a value.
public enum SignalEvent<T, E> {
    /// A value.
    case Next(T)
    /// The error that ends the signal.
    case Error(E)
    /// The normal end of the signal.
    case Completion
}

extension SignalEvent: Sendable where T: Sendable, E: Sendable {}

/// How a signal ended.
@usableFromInline
enum Ending<E> {
    case completed
    case failed(E)

    @inlinable
    func event<T>() -> SignalEvent<T, E> {
        switch self {
        case .completed: .Completion
        case .failed(let error): .Error(error)
        }
    }
}
