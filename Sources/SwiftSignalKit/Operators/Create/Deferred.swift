/// A signal that calls `generator` for each subscription and continues as the signal that it returns.
@inlinable
public func deferred<T, E>(_ generator: @escaping () -> Signal<T, E>) -> Signal<T, E> {
    Signal(nesting: { generator().source.subscribe($0) })
}
