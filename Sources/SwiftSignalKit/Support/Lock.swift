/// A lock that is not recursive.
public final class Lock {
    @usableFromInline let storage: Synchronized = Synchronized()

    /// Creates an unlocked lock.
    public init() {}

    /// Runs `f` under the lock.
    @inlinable
    public func locked(_ f: () -> Void) {
        storage.withLock(f)
    }

    /// Runs `f` under the lock, and unlocks also when it throws.
    @inlinable
    public func throwingLocked(_ f: () throws -> Void) throws {
        try storage.withLock(f)
    }
}

// Safe: its only state is the lock itself.
extension Lock: @unchecked Sendable {}
