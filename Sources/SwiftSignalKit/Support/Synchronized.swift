import CSignalKitPrimitives

/// A base class with a lock and a word of atomic flags stored inside the object, so that neither costs an allocation.
///
/// Subclasses mark their hot properties `@exclusivity(unchecked)`. That is safe because each such property is only
/// touched under the lock or inside a gate, and no access to it lasts while user code runs.
@usableFromInline
package class Synchronized {
    /// Reached only through `lockWord` and `flagsWord`. It must stay the only stored property of this class.
    @usableFromInline @exclusivity(unchecked) final var words: (lock: UInt32, flags: UInt32)

    @inlinable
    init(flags: UInt32 = 0) {
        words = (0, flags)
    }

    /// Safe because objects never move, a root class's properties come first, and every use keeps `self` alive.
    /// `&words` would not do: it declares an exclusive access, which concurrent atomics are not.
    @inlinable @inline(__always)
    final var lockWord: UnsafeMutablePointer<UInt32> {
        _getUnsafePointerToStoredProperties(self).assumingMemoryBound(to: UInt32.self)
    }

    @inlinable @inline(__always)
    final var flagsWord: UnsafeMutablePointer<UInt32> { lockWord + 1 }

    @inlinable @inline(__always)
    package final func lock() {
        signalkit_lock(lockWord)
        _fixLifetime(self)
    }

    @inlinable @inline(__always)
    final func tryLock() -> Bool {
        defer { _fixLifetime(self) }
        return signalkit_try_lock(lockWord)
    }

    @inlinable @inline(__always)
    package final func unlock() {
        signalkit_unlock(lockWord)
        _fixLifetime(self)
    }

    @inlinable @inline(__always)
    package final func withLock<Result>(_ body: () throws -> Result) rethrows -> Result {
        lock()
        defer { unlock() }
        return try body()
    }

    @inlinable @inline(__always)
    final var flags: UInt32 {
        defer { _fixLifetime(self) }
        return signalkit_load(flagsWord)
    }

    /// Sets the flags to `desired` if they equal `expected`, and tells whether it did.
    @inlinable @inline(__always)
    final func replaceFlags(_ expected: UInt32, with desired: UInt32) -> Bool {
        defer { _fixLifetime(self) }
        return signalkit_replace(flagsWord, expected, desired)
    }

    /// Returns the flags as they were before.
    @inlinable @inline(__always) @discardableResult
    final func setFlags(_ bits: UInt32) -> UInt32 {
        defer { _fixLifetime(self) }
        return signalkit_set_bits(flagsWord, bits)
    }

    /// Returns the flags as they were before.
    @inlinable @inline(__always) @discardableResult
    final func clearFlags(_ bits: UInt32) -> UInt32 {
        defer { _fixLifetime(self) }
        return signalkit_clear_bits(flagsWord, bits)
    }
}
