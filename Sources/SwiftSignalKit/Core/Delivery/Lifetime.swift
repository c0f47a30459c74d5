/// The state of a subscription, or of one input of an operator: whether it is open, and what to clean up.
///
/// It exists before subscribing and is handed upstream, which is how `take` can stop a source that never returns.
/// It holds resources in the order they were added, and an operator adds its own after subscribing, so cleanup runs
/// from the source downwards. An operator that subscribes later reserves its place with a `child()`.
@usableFromInline
class Lifetime: Resource, Disposable {
    @inlinable static var muted: UInt32 { 2 }

    // Guarded by the lock until the lifetime ends; from then on they belong to the thread that ended it.
    @usableFromInline @exclusivity(unchecked) final var first: Resource?
    @usableFromInline @exclusivity(unchecked) final var others: [Resource]?
    /// Set if the parent's `cancel` was the one that ended this lifetime, so that the parent's `release` finishes it.
    @usableFromInline @exclusivity(unchecked) final var awaitsRelease: Bool = false
    /// Identifies the run of deep stages that this lifetime belongs to; 0 among direct stages.
    @usableFromInline final let region: UInt

    @inlinable
    init(region: UInt = 0) {
        self.region = region
        super.init()
    }

    /// Whether events may still be delivered.
    @inlinable @inline(__always)
    final var isOpen: Bool { flags == 0 }

    /// Stops events without cleaning up yet.
    @inlinable
    final func mute() {
        setFlags(Lifetime.muted)
    }

    /// A new lifetime that ends with this one at the latest.
    @inlinable
    final func child() -> Lifetime {
        let child: Lifetime = Lifetime(region: region)
        add(child)
        return child
    }

    /// Cleans up `resource` when this lifetime ends, or at once if it has ended.
    @usableFromInline
    final func add(_ resource: Resource) {
        lock()
        if isSpent {
            unlock()
            resource.cancel()
            resource.release()
        } else if first == nil {
            first = resource
            unlock()
        } else {
            let swept: [Resource]? = append(resource)
            unlock()
            releaseHere(swept)
        }
    }

    /// Ends the lifetime. Only the first call, from whatever thread, has an effect.
    @usableFromInline
    func dispose() {
        guard claimEnd() else { return }
        cancelResources()
        releaseResources()
    }

    @usableFromInline
    override func cancel() {
        guard claimEnd() else { return }
        awaitsRelease = true
        cancelResources()
    }

    @usableFromInline
    override func release() {
        if awaitsRelease { releaseResources() }
    }

    /// Marks the lifetime as ended, and tells whether the caller was the first to do so.
    final func claimEnd() -> Bool {
        guard !isSpent else { return false }
        return withLock { setFlags(Resource.spent) & Resource.spent == 0 }
    }

    private func cancelResources() {
        first?.cancel()
        if let others { for other in others { other.cancel() } }
    }

    private func releaseResources() {
        first.take()?.release()
        if let others = others.take() { for other in others { other.release() } }
    }

    /// Appends to `others`. A full array is swept instead of grown, so children never have to detach themselves.
    /// Returns the array from before a sweep.
    private func append(_ resource: Resource) -> [Resource]? {
        if let others, others.count == others.capacity {
            var live: [Resource] = others.filter { !$0.isSpent }
            live.reserveCapacity(max(8, 2 * live.count))
            live.append(resource)
            return replace(&self.others, with: live)
        }
        if others == nil {
            others = []
            others?.reserveCapacity(4)
        }
        others?.append(resource)
        return nil
    }
}
