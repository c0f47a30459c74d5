/// How far the library recurses before it switches to loops. Sized for a debug build on a 512 KiB stack.
@usableFromInline
enum StackLimit {
    /// The stages of one subscription that call each other directly. Deeper ones go through the `Trampoline`.
    @inlinable static var stages: UInt8 { 64 }
    /// The operators between two `BoundedRelease` boxes in a chain of signals.
    @inlinable static var sourceHeight: UInt8 { 32 }
    /// The `BoundedRelease` boxes that may be freed inside one another.
    static var nestedReleases: Int32 { 8 }
}
