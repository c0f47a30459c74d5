import CSignalKitPrimitives

/// Runs nested calls as a loop on the calling thread.
///
/// Jobs run depth first: those that a job spawns run, in order, before its later siblings. That is the order in which
/// plain recursion would have started them, and all have run when the outermost `run` returns.
final class Trampoline {
    /// Calls into another subscription's deep stages get a trampoline of their own, so they are done on return.
    private let region: UInt
    private var spawned: [() -> Void] = []

    private init(region: UInt) {
        self.region = region
    }

    /// Safe although unretained: `run` keeps the trampoline alive for as long as the thread points to it.
    private static var current: Trampoline? {
        get { signalkit_current_thread().pointee.trampoline.map { Unmanaged.fromOpaque($0).takeUnretainedValue() } }
        set { signalkit_current_thread().pointee.trampoline = newValue.map { Unmanaged.passUnretained($0).toOpaque() } }
    }

    static func run(in region: UInt, _ job: @escaping () -> Void) {
        let outer: Trampoline? = current
        if let outer, outer.region == region { return outer.spawned.append(job) }
        let trampoline: Trampoline = Trampoline(region: region)
        var stack: [() -> Void] = [job]
        current = trampoline
        while !stack.isEmpty {
            stack.removeLast()()
            while let child = trampoline.spawned.popLast() { stack.append(child) }
        }
        current = outer
        releaseHere(trampoline)
    }

    /// Runs `body` as if no trampoline were active, so that what it starts or disposes is done when it returns.
    static func suspend(during body: () -> Void) {
        let active: Trampoline? = current
        current = nil
        body()
        current = active
    }
}
