/// Holds one disposable at a time, and disposes the one that it replaces.
///
/// ```swift
/// request.set(search(text).start(next: show))  // cancels the previous search
/// ```
public final class MetaDisposable: Disposable {
    private struct State {
        var current: Disposable?
        var isDisposed: Bool = false
    }

    private let state: Guarded<State> = Guarded(State())

    /// Creates an empty container.
    public init() {}

    /// Stores `disposable`, then disposes the previous one. `nil` cancels and leaves the container usable.
    ///
    /// Once the container has been disposed, `disposable` is disposed at once.
    public func set(_ disposable: Disposable?) {
        state.update { $0.isDisposed ? disposable : replace(&$0.current, with: disposable) }?.dispose()
    }

    /// Disposes the current disposable, and any that is set later.
    public func dispose() {
        let current: Disposable? = state.update {
            $0.isDisposed = true
            return $0.current.take()
        }
        current?.dispose()
    }
}

// Safe: a lock guards the state.
extension MetaDisposable: @unchecked Sendable {}
