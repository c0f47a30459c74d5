/// Something that a lifetime cleans up, in two passes: it cancels all of its resources, then releases them all.
///
/// The second pass is what frees the subscriber's callbacks, so they outlive every cleanup action.
@usableFromInline
class Resource: Synchronized {
    /// The flag of a resource that has finished by itself, which its lifetime may therefore forget.
    @inlinable static var spent: UInt32 { 1 }

    @inlinable
    final var isSpent: Bool { flags & Resource.spent != 0 }

    /// Stops the work. Called at most once by the lifetime that holds the resource.
    @usableFromInline
    func cancel() {}

    /// Lets go of callbacks. Called after `cancel`, on the same thread.
    @usableFromInline
    func release() {}
}

/// A closure to run when a lifetime ends.
@usableFromInline
final class CleanupAction: Resource {
    private let action: () -> Void

    @usableFromInline
    init(_ action: @escaping () -> Void) {
        self.action = action
        super.init()
    }

    @usableFromInline
    override func cancel() {
        action()
    }
}
