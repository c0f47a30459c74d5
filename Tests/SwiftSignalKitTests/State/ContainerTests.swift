import SwiftSignalKit
import Testing

struct ContainerTests {
    @Test func atomicReturnsNewFromModifyAndOldFromSwap() throws {
        let atomic = Atomic(value: 1)
        #expect([atomic.modify { $0 + 1 }, atomic.swap(5), try atomic.tryWith { $0 }] == [2, 2, 5])
        atomic.with { _ in _ = #expect(throws: AtomicLockError.isLocked) { try atomic.tryWith { $0 } } }
    }

    @Test func atomicFreesTheOldValueAfterUnlocking() {
        let (atomic, log) = (Atomic<OnDeinit?>(value: nil), Log())
        atomic.swap(OnDeinit { log.add("\((try? atomic.tryWith { $0 == nil }) ?? false)") })
        atomic.modify { _ in nil }
        #expect(log.text == "true")
    }

    @Test func recursiveAtomicMayBeReentered() {
        let atomic = RecursiveAtomic(value: 0)
        concurrently(2) { _ in for _ in 0..<1000 { atomic.modify { _ in atomic.with { $0 } + 1 } } }
        #expect(atomic.swap(0) == 2000)
    }

    @Test func locksExcludeEachOtherAndSurviveAThrow() {
        let (lock, atomic) = (Lock(), Atomic(value: 0))
        var count = 0
        #expect(throws: AtomicLockError.isLocked) { try lock.throwingLocked { throw AtomicLockError.isLocked } }
        concurrently(4) { _ in
            for _ in 0..<10_000 {
                lock.locked { count += 1 }
                atomic.modify { $0 + 1 }
            }
        }
        #expect(count == 40_000 && atomic.with { $0 } == 40_000)
    }

    @Test func bagKeepsOrderAndNeverReusesAKey() {
        let bag = Bag<String?>()
        #expect(["a", nil, "c", "d"].map(bag.add) == [0, 1, 2, 3])
        for key in [0, 2, 2, -1, .max] { bag.remove(key) }
        #expect(bag.copyItems() == [nil, "d"] && bag.copyItemsWithIndices().map(\.0) == [1, 3] && bag.first?.0 == 1)
        #expect(bag.get(1) == .some(nil) && bag.get(2) == nil)
        bag.removeAll()
        #expect(bag.isEmpty && bag.first == nil && bag.add("e") == 4)
    }

    @Test func bagSurvivesScatteredRemoval() {
        let bag = Bag<Int>()
        let keys = (0..<100_000).map(bag.add)
        for index in keys.indices where index != 1 { bag.remove(keys[index * 7919 % keys.count]) }
        #expect(bag.copyItems() == [7919])
    }

    @Test func bagItemMayUseTheBagWhenFreed() {
        let (bag, log) = (Bag<OnDeinit>(), Log())
        bag.remove(bag.add(OnDeinit { log.add("\(bag.isEmpty)") }))
        bag.add(OnDeinit { log.add("\(bag.isEmpty)") })
        bag.removeAll()
        #expect(log.text == "true true")
    }

    @Test func sparseBagIteratesOverASnapshot() {
        let bag = SparseBag<Int>()
        let keys = [1, 2, 3].map(bag.add)
        bag.remove(keys[0])
        #expect(bag.get(keys[1]) == 2)
        var seen: Set<Int> = []
        for item in bag {
            bag.removeAll()
            seen.insert(item)
        }
        #expect(seen == [2, 3] && bag.isEmpty)
    }

    @Test func counterBagCountsFromOne() {
        let bag = CounterBag()
        #expect([bag.add(), bag.add()] == [1, 2])
        for token in [1, 1, 9] { bag.remove(token) }
        #expect(!bag.isEmpty)
        bag.remove(2)
        #expect(bag.isEmpty)
    }

    @Test func weakLetsGo() {
        var object: OnDeinit? = OnDeinit {}
        let box = Weak(object!)
        #expect(box.value === object)
        object = nil
        #expect(box.value == nil)
    }
}
