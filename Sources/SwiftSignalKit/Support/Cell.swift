/// An operator's state for one subscription. Cheaper than a captured `var`, which is checked for exclusive access.
///
/// It needs no lock, because the events of one subscription are serial.
@usableFromInline
final class Cell<Value> {
    @usableFromInline @exclusivity(unchecked) var value: Value

    @inlinable
    init(_ value: Value) {
        self.value = value
    }
}
