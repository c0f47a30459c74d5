/// A handle that must be disposed. A debug build stops if it is freed first, even after its signal has completed.
public final class StrictDisposable: Disposable {
    private let disposable: Disposable
    private let file: String
    private let line: Int
    private let isDisposed: Guarded<Bool> = Guarded(false)

    /// Wraps `disposable`. The assertion names `file` and `line`.
    public init(_ disposable: Disposable, file: String, line: Int) {
        self.disposable = disposable
        self.file = file
        self.line = line
    }

    deinit {
        assert(isDisposed.state, "The disposable from \(file):\(line) was freed without dispose()")
    }

    /// Disposes the wrapped disposable.
    public func dispose() {
        if !isDisposed.update({ replace(&$0, with: true) }) { disposable.dispose() }
    }
}

// Safe: a lock guards the flag, and only one thread gets to the wrapped disposable.
extension StrictDisposable: @unchecked Sendable {}

extension Disposable {
    /// Wraps this disposable in a ``StrictDisposable``.
    public func strict(file: String = #file, line: Int = #line) -> Disposable {
        StrictDisposable(self, file: file, line: line)
    }
}
