/// Items in insertion order, each removable by the key that adding it returned. Not thread-safe.
///
/// Adding takes constant time; looking up and removing take logarithmic time.
public final class Bag<T> {
    /// A key. Keys count from 0 and are never reused.
    public typealias Index = Int

    @usableFromInline var list: KeyedList<T> = KeyedList()

    /// Creates an empty bag.
    @inlinable
    public init() {}

    /// Whether the bag holds no item.
    @inlinable
    public var isEmpty: Bool { list.isEmpty }

    /// The oldest item and its key.
    @inlinable
    public var first: (Index, T)? { list.first }

    /// Adds `item` and returns its key.
    @inlinable @discardableResult
    public func add(_ item: T) -> Index {
        list.append(item)
    }

    /// The item under `index`, if there is one.
    @inlinable
    public func get(_ index: Index) -> T? {
        list[index]
    }

    /// Removes the item under `index`. An unknown key is ignored.
    @inlinable
    public func remove(_ index: Index) {
        releaseHere(list.remove(index))
    }

    /// Removes every item.
    @inlinable
    public func removeAll() {
        releaseHere(list.removeAll())
    }

    /// The items, oldest first.
    @inlinable
    public func copyItems() -> [T] {
        list.elements
    }

    /// The items with their keys, oldest first.
    @inlinable
    public func copyItemsWithIndices() -> [(Index, T)] {
        list.entries
    }
}
