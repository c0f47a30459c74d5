import CSignalKitPrimitives

/// A link in a long chain of references. Freeing the chain recurses through only a few links at a time.
@usableFromInline
final class BoundedRelease<Content> {
    /// Emptied only by `deinit`.
    @usableFromInline @exclusivity(unchecked) var storage: Content?

    @inlinable
    init(_ content: Content) {
        storage = content
    }

    deinit {
        // Safe: the pointer is to this thread's own state.
        let thread: UnsafeMutablePointer<signalkit_thread_state> = signalkit_current_thread()
        guard thread.pointee.releaseDepth < StackLimit.nestedReleases else {
            PostponedReleases.add(storage.take() as Any, on: thread)
            return
        }
        thread.pointee.releaseDepth += 1
        storage = nil
        if thread.pointee.releaseDepth == 1 { PostponedReleases.drain(on: thread) }
        thread.pointee.releaseDepth -= 1
    }

    @inlinable
    var content: Content { storage! }
}

/// The contents of the links that were too deep, which the outermost link frees in a loop.
///
/// The thread owns one retain of the list, taken in `add` and given up in `drain`.
private final class PostponedReleases {
    private var contents: [Any] = []

    static func add(_ content: Any, on thread: UnsafeMutablePointer<signalkit_thread_state>) {
        let list: UnsafeMutableRawPointer =
            thread.pointee.postponedReleases ?? Unmanaged.passRetained(PostponedReleases()).toOpaque()
        thread.pointee.postponedReleases = list
        Unmanaged<PostponedReleases>.fromOpaque(list).takeUnretainedValue().contents.append(content)
    }

    static func drain(on thread: UnsafeMutablePointer<signalkit_thread_state>) {
        while let list = thread.pointee.postponedReleases.take() {
            Unmanaged<PostponedReleases>.fromOpaque(list).release()
        }
    }
}

extension Source {
    /// The same source behind a `BoundedRelease`.
    @inlinable
    func withBoundedRelease() -> Source<T, E> {
        let link: BoundedRelease<Source<T, E>> = BoundedRelease(self)
        // An immediate source is subscribed without counting stages, so a long chain must not be one.
        return Source(label, traits: traits.intersection(.singleValue)) { link.content.body($0) }
    }
}
