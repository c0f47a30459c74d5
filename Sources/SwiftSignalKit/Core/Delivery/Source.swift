/// What is known about a source before subscribing, which lets flattening operators skip machinery.
///
/// Not an `OptionSet`, whose literals and methods are slow generic code in a debug build.
@usableFromInline
struct Traits {
    @usableFromInline let rawValue: UInt8

    @inlinable
    init(rawValue: UInt8) {
        self.rawValue = rawValue
    }

    @inlinable static var none: Traits { Traits(rawValue: 0) }
    /// It sends at most one value, and does not fail after that value.
    @inlinable static var singleValue: Traits { Traits(rawValue: 1) }
    /// Moreover, it ends before `subscribe` returns and has nothing to clean up.
    @inlinable static var immediate: Traits { Traits(rawValue: 3) }

    @inlinable
    func contains(_ other: Traits) -> Bool { rawValue & other.rawValue == other.rawValue }

    @inlinable
    func intersection(_ other: Traits) -> Traits { Traits(rawValue: rawValue & other.rawValue) }
}

/// The contents of a signal. Operators capture this and not the object, which the optimiser can then leave out.
@usableFromInline
struct Source<T, E> {
    @usableFromInline let body: (Sink<T, E>) -> Void
    @usableFromInline var label: StageLabel
    @usableFromInline let traits: Traits
    /// How many closures deep releasing this source can recurse before it meets a `BoundedRelease`.
    @usableFromInline let height: UInt8

    @inlinable @inline(__always)
    init(_ label: StageLabel, traits: Traits = .none, height: UInt8 = 0, _ body: @escaping (Sink<T, E>) -> Void) {
        self.body = body
        self.label = label
        self.traits = traits
        self.height = height
    }

    /// Starts a subscription, unless nobody could receive its events.
    @inlinable @inline(__always)
    func subscribe(_ sink: Sink<T, E>) {
        guard sink.lifetime.isOpen else { return }
        if _fastPath(sink.depth < StackLimit.stages), !sink.stage.isInspected {
            var deeper: Sink<T, E> = sink
            deeper.depth &+= 1
            body(deeper)
        } else {
            subscribeDeepOrInspected(sink)
        }
    }
}

// Each of these names the stage after its caller.
extension Signal {
    /// Creates a signal that holds no other.
    @inlinable @inline(__always)
    convenience init(traits: Traits = .none, name: StaticString = #function, leaf body: @escaping (Sink<T, E>) -> Void)
    {
        self.init(source: Source(StageLabel(name), traits: traits, body))
    }

    /// Creates an operator's result, whose `body` captures `upstream`. It inherits the `kept` traits of `upstream`.
    @inlinable @inline(__always)
    convenience init<U, F>(
        after upstream: Source<U, F>, keeping kept: Traits = .none, adding added: Traits = .none,
        name: StaticString = #function, _ body: @escaping (Sink<T, E>) -> Void
    ) {
        let traits: Traits = Traits(rawValue: upstream.traits.rawValue & kept.rawValue | added.rawValue)
        let source: Source<T, E> = Source(StageLabel(name), traits: traits, height: upstream.height &+ 1, body)
        self.init(source: _fastPath(source.height < StackLimit.sourceHeight) ? source : source.withBoundedRelease())
    }

    /// The result of an operator with one input. For each subscription, `adapt` turns its sink into the input's.
    @inlinable @inline(__always)
    func lift<R, F>(
        adding traits: Traits = .none, name: StaticString = #function, _ adapt: @escaping (Sink<R, F>) -> Sink<T, E>
    ) -> Signal<R, F> {
        let source: Source<T, E> = source
        return Signal<R, F>(after: source, adding: traits, name: name) { source.subscribe(adapt($0)) }
    }

    /// Creates a signal whose `body` may hold any number of other signals, directly or inside a user's closure.
    @inlinable @inline(__always)
    convenience init(
        name: StaticString = #function, role: StageLabel.Role = .plain, nesting body: @escaping (Sink<T, E>) -> Void
    ) {
        self.init(source: Source(StageLabel(name, role: role, isNumbered: true), body).withBoundedRelease())
    }
}
