/// How a source appears in the inspector.
@usableFromInline
package struct StageLabel {
    /// What the inspector can conclude from a stage's counts.
    @usableFromInline @frozen
    package enum Role: UInt8, Sendable {
        case plain
        /// Does work of its own for each subscription.
        case producer
        /// Sends nothing until every input has sent a value.
        case combiner
        /// Uses up one value of every input for each that it sends.
        case zipper
    }

    /// Half the size of a `StaticString`. Safe: it points to a string literal, which ends in a zero and is never freed.
    @usableFromInline var function: UnsafePointer<UInt8>?
    /// Tells signals that can run producers apart. It is 0 for the others, and while the inspector is off.
    @usableFromInline package let serial: UInt32
    @usableFromInline package let role: Role

    /// `function` is a name, or the `#function` of an operator.
    @inlinable @inline(__always)
    init(_ function: StaticString, role: Role = .plain, isNumbered: Bool = false) {
        self.function = function.utf8Start
        self.role = role
        serial = isNumbered && Inspection.isOn ? Inspection.nextSerial() : 0
    }

    /// The same for all stages of one name, and cheaper to compare.
    package var nameKey: Int { Int(bitPattern: function) }

    package var name: String { function.map { String(cString: $0) } ?? "" }
}

// An operator that is made of others shows as one stage: it applies them with `via`, and calls the result `named`.
extension Signal {
    /// The same signal, as a stage called after the caller.
    @inlinable @inline(__always)
    package func named(_ function: StaticString = #function) -> Signal<T, E> {
        var renamed: Source<T, E> = source
        renamed.label.function = function.utf8Start
        return Signal(source: renamed)
    }

    /// The same signal, as a part of the stage that subscribes to it.
    @inlinable @inline(__always)
    package var unnamed: Signal<T, E> {
        var hidden: Source<T, E> = source
        hidden.label.function = nil
        return Signal(source: hidden)
    }

    /// Like `|>`, for a step that is no stage of its own.
    @inlinable @inline(__always)
    package func via<R, F>(_ step: (Signal<T, E>) -> Signal<R, F>) -> Signal<R, F> {
        step(self).unnamed
    }
}

/// The operator `step` under the caller's name.
@inlinable @inline(__always)
func named<T, E, R, F>(
    _ step: @escaping (Signal<T, E>) -> Signal<R, F>, as function: StaticString = #function
) -> (Signal<T, E>) -> Signal<R, F> {
    { step($0).named(function) }
}
