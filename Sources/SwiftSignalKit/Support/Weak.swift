/// A weak reference that can be stored in a collection.
public final class Weak<T: AnyObject> {
    /// The object, or `nil` once it has been freed.
    public private(set) weak var value: T?

    /// Creates a weak reference to `value`.
    public init(_ value: T) {
        self.value = value
    }
}

// Safe: the reference is written only by `init`, and reading a weak reference is atomic.
extension Weak: @unchecked Sendable where T: Sendable {}
