/// Sends values to whoever is subscribed at the time. It remembers nothing and never completes.
public final class ValuePipe<T> {
    @usableFromInline let hub: Hub<T, NoError>

    /// Creates a pipe without subscribers.
    @inlinable
    public init() {
        hub = Hub()
    }

    deinit {
        hub.close()
    }

    /// Sends `value` to the subscribers, oldest first.
    ///
    /// If an earlier value is still being delivered, this one follows it and the call returns at once.
    @inlinable
    public func putNext(_ value: T) {
        hub.broadcast(value)
        _fixLifetime(self)
    }

    /// A signal of the values sent from now on. It does not retain the pipe, and is silent once the pipe is gone.
    @inlinable
    public func signal() -> Signal<T, NoError> {
        Signal(name: "ValuePipe.signal", leaf: { [hub] sink in hub.join(sink) })
    }
}

// Safe: the hub is thread-safe.
extension ValuePipe: @unchecked Sendable where T: Sendable {}
