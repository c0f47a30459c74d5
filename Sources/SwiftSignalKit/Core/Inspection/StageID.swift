/// Names a stage of an inspected subscription. It is a number, so that sinks carry it without reference counting.
@usableFromInline
package struct StageID: Hashable, Sendable {
    @usableFromInline package let number: UInt32

    @inlinable
    package init(number: UInt32) {
        self.number = number
    }

    /// What the sinks of every other subscription carry.
    @inlinable static var uninspected: StageID { StageID(number: 0) }

    @inlinable @inline(__always)
    var isInspected: Bool { _slowPath(number != 0) }

    @inlinable @inline(__always)
    func note(_ fact: @autoclosure () -> StageFact) {
        if isInspected { report(fact()) }
    }

    @usableFromInline
    func report(_ fact: StageFact) {
        Inspection.monitor?.note(fact, about: self)
    }
}

/// What only a stage itself can tell.
@usableFromInline @frozen
package enum StageFact {
    /// The number of values that wait in it has changed by this much.
    case backlog(Int)
    /// It is a member of this hub.
    case reads(ObjectIdentifier)
    /// It is a `trace`.
    case traced(label: String, file: String, line: Int)
}
