// The stand-in for the part of DynamoServices that tells a node which graph is running.
namespace Dynamo.Session
{
    public interface IExecutionSession
    {
        string CurrentWorkspacePath { get; }
    }
}

namespace Dynamo.Events
{
    public static class ExecutionEvents
    {
        public static Session.IExecutionSession ActiveSession { get; set; }
    }
}
