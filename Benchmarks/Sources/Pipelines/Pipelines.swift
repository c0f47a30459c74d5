import SwiftSignalKit

/// A generic pipeline in a module of its own, where the optimiser cannot know its types.
public func changes<Value, Key: Equatable, E>(
    of signal: Signal<Value, E>, where isWanted: @escaping (Value) -> Bool, key: @escaping (Value) -> Key
) -> Signal<Key, E> {
    signal |> filter(isWanted) |> map(key) |> distinctUntilChanged
}
