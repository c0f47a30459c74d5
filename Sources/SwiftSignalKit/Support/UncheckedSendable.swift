/// Carries a value across a `@Sendable` boundary of Dispatch or Swift concurrency.
///
/// The public API takes plain closures and unconstrained values, so the compiler cannot check them. Each use is a
/// hand-over that the boundary orders: the library does not touch the value on the sending side afterwards.
@usableFromInline
struct UncheckedSendable<Value>: @unchecked Sendable {
    @usableFromInline let value: Value

    @inlinable
    init(_ value: Value) {
        self.value = value
    }
}
