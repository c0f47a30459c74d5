/// A set of tokens that tells whether anybody still holds one. Not thread-safe.
public final class CounterBag {
    private var lastToken: Int = 0
    private var tokens: Set<Int> = []

    /// Creates an empty bag.
    public init() {}

    /// Whether every token has been removed.
    public var isEmpty: Bool { tokens.isEmpty }

    /// Returns a new token. Tokens count from 1.
    public func add() -> Int {
        lastToken += 1
        tokens.insert(lastToken)
        return lastToken
    }

    /// Removes a token. An unknown one is ignored.
    public func remove(_ index: Int) {
        tokens.remove(index)
    }
}
