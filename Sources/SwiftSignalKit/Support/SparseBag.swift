/// Items in no set order, each removable by the key that adding it returned. Not thread-safe.
public final class SparseBag<T>: Sequence {
    /// A key. Keys count from 0 and are never reused.
    public typealias Index = Int

    private let bag: Bag<T> = Bag()

    /// Creates an empty bag.
    public init() {}

    /// Whether the bag holds no item.
    public var isEmpty: Bool { bag.isEmpty }

    /// Adds `item` and returns its key.
    @discardableResult
    public func add(_ item: T) -> Index {
        bag.add(item)
    }

    /// The item under `index`, if there is one.
    public func get(_ index: Index) -> T? {
        bag.get(index)
    }

    /// Removes the item under `index`. An unknown key is ignored.
    public func remove(_ index: Index) {
        bag.remove(index)
    }

    /// Removes every item.
    public func removeAll() {
        bag.removeAll()
    }

    /// Iterates over a snapshot, so the loop may change the bag.
    public func makeIterator() -> AnyIterator<T> {
        AnyIterator(bag.copyItems().makeIterator())
    }
}
