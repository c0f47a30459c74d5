/// The part of a hub that does not depend on the value type. Generic code that runs from a virtual call is not
/// specialised, and would look up type metadata on every departure.
@usableFromInline
class Roster: Gate {
    /// Guarded by the lock. A broadcast shares the array, so it is copied only if it changes meanwhile.
    @usableFromInline @exclusivity(unchecked) final var members: ContiguousArray<Gate> = []
    /// How many of `members` have left. Guarded by the lock.
    @exclusivity(unchecked) private var departures: Int = 0

    @usableFromInline
    init() {
        super.init()
    }

    /// Lets go of the members, after any broadcasts that are under way.
    @usableFromInline
    override func didClose() {
        for member in withLock({ replace(&members, with: []) }) { member.close() }
    }

    /// A broadcast that has to wait counts as backlog of each member that it is for.
    @usableFromInline
    final func noteBacklog(_ change: Int, of audience: ContiguousArray<Gate>) {
        guard Inspection.isOn else { return }
        for member in audience { member.stage.note(.backlog(change)) }
    }

    /// Sweeps out closed members once they are half of all. They hold nothing, so no user code runs under the lock.
    final func noteDeparture() {
        withLock {
            departures += 1
            guard 2 * departures >= members.count else { return }
            members.removeAll { $0.isClosed }
            departures = 0
        }
    }
}

/// Broadcasts to many subscribers in one order: the machinery of promises and pipes.
///
/// Its own gate orders the broadcasts. Each member has a gate too, which holds back later values during its replay and
/// lets it leave, and free its callbacks, while another member's callback is running.
@usableFromInline
class Hub<T, E>: Roster {
    @inlinable
    override init() {
        super.init()
    }

    /// Subscribes `sink`, first sending it the value that `replay` reads under the lock, if any.
    /// The subscription retains `owner`.
    @inlinable @inline(__always)
    final func join(_ sink: Sink<T, E>, retaining owner: AnyObject? = nil, replay: () -> T? = { nil }) {
        let member: Member<T, E> = Member(sink, roster: self, owner: owner)
        lock()
        guard !isClosed else { return unlock() }
        members.append(member)
        let value: T? = replay()
        unlock()
        if let value { sink.send(value) }
        member.leave()
        sink.lifetime.add(member)
    }

    @inlinable
    final func broadcast(_ value: T) {
        lock()
        broadcastAndUnlock(value)
    }

    /// Broadcasts to those who are members now. The caller holds the lock, so that it can store the value in one step.
    @inlinable @inline(__always)
    final func broadcastAndUnlock(_ value: T) {
        let audience: ContiguousArray<Gate> = members
        if enter() {
            unlock()
            Hub.deliver(value, to: audience)
            leave()
        } else {
            noteBacklog(1, of: audience)
            enqueueAndUnlock {
                self.noteBacklog(-1, of: audience)
                Hub.deliver(value, to: audience)
            }
        }
    }

    @inlinable
    static func deliver(_ value: T, to audience: ContiguousArray<Gate>) {
        // Saves a retain for each delivery. Safe: a hub and its subclasses add only `Member<T, E>` objects, and the
        // array, which nobody changes while it is shared, keeps them alive.
        audience.withUnsafeBytes { bytes in
            let members: UnsafeBufferPointer<Unmanaged<Member<T, E>>> = bytes.assumingMemoryBound(to: Unmanaged.self)
            // A debug build would look up the iterator's types at every step of a `for` loop.
            var index: Int = 0
            while index < members.count {
                members[index]._withUnsafeGuaranteedRef { $0.send(value) }
                index &+= 1
            }
        }
    }
}

/// One subscription to a hub. It is made with its gate entered, for the replay.
@usableFromInline
final class Member<T, E>: Outlet<T, E> {
    @usableFromInline @exclusivity(unchecked) var roster: Roster?
    @usableFromInline @exclusivity(unchecked) var owner: AnyObject?

    @inlinable @inline(__always)
    init(_ sink: Sink<T, E>, roster: Roster, owner: AnyObject?) {
        self.roster = roster
        self.owner = owner
        super.init(sink, isEntered: true)
        sink.stage.note(.reads(ObjectIdentifier(roster)))
    }

    @usableFromInline
    override func release() {
        close()
        roster.take()?.noteDeparture()
        owner = nil
    }
}
