import SignalKitNetwork
import SignalKitStorage
import SwiftSignalKit

/// Serves one room to whoever connects.
final class ChatServer {
    let endpoint: TCPEndpoint
    private let database: Database
    private let serving: Disposable

    init(on endpoint: TCPEndpoint, database: Database, hasBot: Bool) throws(TCPError) {
        let listener: TCPListener = try TCPListener(on: endpoint, framing: LineFraming())
        let room: Room = Room(database: database, hasBot: hasBot)
        self.endpoint = listener.endpoint
        self.database = database
        serving = (listener.links |> mapToMerged { room.serve($0) |> castError(TCPError.self) }).start()
        LogBridge.log("Server", "listening on \(listener.endpoint)")
    }

    func close() {
        serving.dispose()
        database.close()
    }
}
