/// Holds one disposable for each key, and disposes the one that it replaces.
public final class DisposableDict<T: Hashable>: Disposable {
    /// The entries whose keys share a hash value. A key's `hash` and `==` are user code and must not run under the
    /// lock, so a bucket is immutable: it is rebuilt outside the lock and swapped in if nobody else has done so.
    private final class Bucket {
        let entries: [(key: T, disposable: Disposable)]

        init(_ entries: [(key: T, disposable: Disposable)]) {
            self.entries = entries
        }
    }

    /// `nil` once disposed.
    private let buckets: Guarded<[Int: Bucket]?> = Guarded([:])

    /// Creates an empty dictionary.
    public init() {}

    /// Stores `disposable` under `key`, then disposes the key's previous entry. `nil` removes the entry.
    ///
    /// Once the dictionary has been disposed, `disposable` is disposed at once.
    public func set(_ disposable: Disposable?, forKey key: T) {
        let hash: Int = key.hashValue
        while let old: Bucket? = buckets.update({ $0.map { $0[hash] } }) {
            var entries: [(key: T, disposable: Disposable)] = old?.entries ?? []
            let previous: Disposable? = entries.firstIndex { $0.key == key }.map { entries.remove(at: $0).disposable }
            if let disposable { entries.append((key, disposable)) }
            if swapBucket(at: hash, from: old, to: entries.isEmpty ? nil : Bucket(entries)) {
                previous?.dispose()
                return
            }
        }
        disposable?.dispose()
    }

    /// Disposes every entry, in no set order, and any that is set later.
    public func dispose() {
        for bucket in (buckets.update { $0.take() } ?? [:]).values {
            for entry in bucket.entries { entry.disposable.dispose() }
        }
    }

    private func swapBucket(at hash: Int, from old: Bucket?, to new: Bucket?) -> Bool {
        defer { releaseHere((old, new)) }
        return buckets.update { buckets in
            guard buckets != nil, buckets?[hash] === old else { return false }
            buckets?[hash] = new
            return true
        }
    }
}

// Safe: a lock guards the state.
extension DisposableDict: @unchecked Sendable where T: Sendable {}
