import SignalKitStorage
import SwiftSignalKit

extension Database {
    /// Uses a table as a queue: hands its rows to `handle` a page at a time, and then waits for more, without end.
    ///
    /// Only one page is in memory, however far `handle` is behind. On catching up it gets a page that is not full,
    /// even if that is empty.
    ///
    /// - Parameters:
    ///   - start: The number of the last row to leave out.
    ///   - number: A row's place in the queue.
    ///   - page: Reads up to `Message.pageSize` rows after a number, in order.
    ///   - handle: The next page waits for its signal to complete.
    func follow<Item, T>(
        after start: Int, by number: @escaping (Item) -> Int, page: @escaping (Reader, Int) throws -> [Item],
        handle: @escaping ([Item]) -> Signal<T, ChatError>
    ) -> Signal<T, ChatError> {
        deferred {
            var (last, isBehind): (Int, Bool) = (start, true)
            let nextPage: Signal<[Item], StorageError> = deferred { [self] in
                observe { [last] in try page($0, last) } |> filter { isBehind || !$0.isEmpty } |> take(1)
            }
            return nextPage
                |> mapError(ChatError.storage)
                |> mapToSignal { items in
                    (last, isBehind) = (items.last.map(number) ?? last, items.count == Message.pageSize)
                    return handle(items)
                }
                |> restart
        }
    }
}
