/// A first-in, first-out list whose operations take amortised constant time.
@usableFromInline
struct Fifo<Element> {
    /// The oldest elements, in reverse.
    @usableFromInline var front: [Element]
    @usableFromInline var back: [Element]

    @inlinable
    init() {
        front = []
        back = []
    }

    @inlinable
    var isEmpty: Bool { front.isEmpty && back.isEmpty }

    @inlinable
    var count: Int { front.count + back.count }

    @inlinable
    var first: Element? { front.last ?? back.first }

    @inlinable
    var last: Element? { back.last ?? front.first }

    /// Visits the elements, oldest first, for as long as `body` returns true.
    @inlinable
    func forEach(while body: (Element) -> Bool) {
        _ = front.reversed().allSatisfy(body) && back.allSatisfy(body)
    }

    @inlinable
    mutating func append(_ element: Element) {
        back.append(element)
    }

    @inlinable
    mutating func popFirst() -> Element? {
        if front.isEmpty {
            swap(&front, &back)
            front.reverse()
        }
        return front.popLast()
    }
}
