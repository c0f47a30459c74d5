/// Items in insertion order, each removable by the key that adding it returned. Not thread-safe.
///
/// Adding takes constant time; looking up and removing take logarithmic time.
public final class Bag<T> {
    /// A key. Keys count from 0 and are never reused.
    public typealias Index = Int

    private var list: KeyedList<T> = KeyedList()

    /// Creates an empty bag.
    public init() {}

    /// Whether the bag holds no item.
    public var isEmpty: Bool { list.isEmpty }

    /// The oldest item and its key.
    public var first: (Index, T)? { list.first }

    /// Adds `item` and returns its key.
    @discardableResult
    public func add(_ item: T) -> Index {
        list.append(item)
    }

    /// The item under `index`, if there is one.
    public func get(_ index: Index) -> T? {
        list[index]
    }

    /// Removes the item under `index`. An unknown key is ignored.
    public func remove(_ index: Index) {
        releaseHere(list.remove(index))
    }

    /// Removes every item.
    public func removeAll() {
        releaseHere(list.removeAll())
    }

    /// The items, oldest first.
    public func copyItems() -> [T] {
        list.elements
    }

    /// The items with their keys, oldest first.
    public func copyItemsWithIndices() -> [(Index, T)] {
        list.entries
    }
}
