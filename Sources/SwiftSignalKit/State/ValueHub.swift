/// A hub that remembers the latest value and replays it to newcomers.
@usableFromInline
class ValueHub<T>: Hub<T, NoError> {
    /// Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) final var value: T?
    /// Counts the stores, so that a decision made outside the lock can be checked under it.
    @usableFromInline @exclusivity(unchecked) final var version: UInt = 0

    @inlinable
    init(_ value: T?) {
        self.value = value
        super.init()
    }

    @inlinable @inline(__always)
    final func subscribe(_ sink: Sink<T, NoError>, retaining owner: AnyObject) {
        join(sink, retaining: owner) { value }
    }

    /// Stores and broadcasts `new`. The caller holds the lock.
    @inlinable @inline(__always)
    final func storeAndUnlock(_ new: T) {
        let old: T? = replace(&value, with: new)
        version &+= 1
        broadcastAndUnlock(new)
        releaseHere(old)
    }
}
