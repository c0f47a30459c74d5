/// Something that can be cancelled or cleaned up.
///
/// The library's disposables are thread-safe, ignore a second `dispose()`, and never dispose when they are freed.
public protocol Disposable: AnyObject {
    /// Cancels the work and releases its resources.
    func dispose()
}

// swift-format-ignore: AlwaysUseLowerCamelCase
/// A disposable that does nothing, for a producer with nothing to cancel.
public nonisolated(unsafe) let EmptyDisposable: Disposable = NothingToDispose()  // Safe: it has no state.

private final class NothingToDispose: Disposable {
    func dispose() {}
}
