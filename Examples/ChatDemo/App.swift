import Foundation
import SignalKitLogging
import SignalKitNetwork
import SignalKitStorage
import SwiftSignalKit

/// Opens everything and wires it together.
final class App {
    /// The account for each pair of a name and a room.
    private static let accounts: KeyValueTable<String, UUID> = KeyValueTable("accounts")

    let name: String
    let container: AccountContainer
    let history: History
    let client: ChatClient
    /// Whom this person is talking to.
    let title: String
    private let server: ChatServer?

    init(_ options: Options) throws {
        name = options.name
        container = try AccountContainer(
            at: options.data, encryption: Database.supportsEncryption ? .storedKey : .none,
            migrations: [Migration(1, App.accounts.create)])
        Logger.shared = try Logger(directory: container.logsDirectory)

        let (room, endpoint): (String, TCPEndpoint)
        switch options.mode {
        case .alone:
            room = "bot-room"
            let own: ChatServer = try App.serve(room, on: TCPEndpoint(port: 0), hasBot: true, from: container)
            (server, endpoint, title) = (own, own.endpoint, "\(name) with the bot")
        case .serve(let address):
            room = "hosted-room"
            let own: ChatServer = try App.serve(room, on: address, hasBot: false, from: container)
            (server, endpoint, title) = (own, own.endpoint, "\(name) serving on \(own.endpoint)")
        case .connect(let address):
            room = address.description
            (server, endpoint, title) = (nil, address, "\(name) at \(address)")
        }

        let account: UUID = try container.metadata.writeAndWait { [key = "\(room) \(name)"] db in
            let id: UUID = try App.accounts.value(for: key, in: db) ?? UUID()
            try App.accounts.set(id, for: key, in: db)
            return id
        }
        history = History(
            database: try container.openAccount(account.uuidString.lowercased(), migrations: History.migrations)
                .database)
        client = ChatClient(server: endpoint, history: history)
    }

    var encryption: String { history.database.isEncrypted ? "history is encrypted" : "history is not encrypted" }

    /// What is still pending is sent at the next start.
    func quit(status: Int32 = 0) -> Never {
        client.close()
        server?.close()
        history.database.close()
        container.metadata.close()
        Logger.shared.flush()
        exit(status)
    }

    private static func serve(_ room: String, on endpoint: TCPEndpoint, hasBot: Bool, from container: AccountContainer)
        throws -> ChatServer
    {
        try ChatServer(
            on: endpoint, database: container.openAccount(room, migrations: Room.migrations).database, hasBot: hasBot)
    }
}
