precedencegroup PipeRight {
    associativity: left
    higherThan: DefaultPrecedence
}

infix operator |> : PipeRight

/// Applies `function` to `value`, so that a chain of operators reads from left to right.
///
/// ```swift
/// let titles = messages |> filter { $0.isPinned } |> map { $0.title }
/// ```
@inlinable @inline(__always)
public func |> <T, U>(value: T, function: (T) -> U) -> U {
    function(value)
}

/// Returns its argument.
@inlinable
public func identity<A>(a: A) -> A {
    a
}
