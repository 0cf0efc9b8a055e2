// Stand-ins for RevitAPIUI.dll. Dialogs are written down, and answered from a list.
using System;
using System.Collections.Generic;
using System.Linq;
using Autodesk.Revit.DB;
using StandIn;
using Failure = Autodesk.Revit.Exceptions;

namespace Autodesk.Revit.UI.Selection
{
    public enum ObjectType { Nothing, Element }

    public class Selection
    {
        ICollection<ElementId> selected = [];
        public ICollection<ElementId> GetElementIds() => selected.ToList();
        public void SetElementIds(ICollection<ElementId> elementIds) => selected = elementIds;

        public IList<Reference> PickObjects(ObjectType objectType, string statusPrompt) =>
            User.Picks?.Select(element => new Reference { Id = element.Id }).ToList()
            ?? throw new Failure.OperationCanceledException("The user aborted the pick operation.");
    }
}

namespace Autodesk.Revit.UI
{
    public class UIApplication
    {
        public ApplicationServices.Application Application { get; } = new();
        public UIDocument ActiveUIDocument { get; internal set; }
    }

    public class UIDocument(Document document)
    {
        public Document Document => document;
        public Selection.Selection Selection { get; } = new();
        public View ActiveView { get; } = document.Add(new View { RightDirection = new(1, 0, 0), UpDirection = new(0, 0, 1) });
        public IList<UIView> GetOpenUIViews() => [new() { ViewId = ElementId.InvalidElementId }, new() { ViewId = ActiveView.Id }];
        public void ShowElements(Element element) => throw new NotSupportedException();

        public void ShowElements(ICollection<ElementId> elementIds)
        {
            if (elementIds.Any(id => document.GetElement(id) == null)) throw new Failure.ArgumentException("Not a valid id.");
        }
    }

    public class UIView
    {
        public ElementId ViewId { get; internal set; }

        public void ZoomAndCenterRectangle(XYZ viewCorner1, XYZ viewCorner2)
        {
            if (ViewId.Number > 0) User.LooksAt = viewCorner1.Add(viewCorner2).Multiply(0.5);
        }
    }

    [Flags] public enum TaskDialogCommonButtons { None = 0, Ok = 1, Yes = 2, No = 4, Cancel = 8, Retry = 16, Close = 32 }
    public enum TaskDialogCommandLinkId { CommandLink1 = 1001, CommandLink2, CommandLink3, CommandLink4 }
    public enum TaskDialogResult { None, Close = 8, CommandLink1 = 1001, CommandLink2, CommandLink3, CommandLink4 }
    public enum ItemSelectionDialogResult { Confirmed, Canceled }

    public class TaskDialog : IDisposable
    {
        readonly SortedDictionary<TaskDialogCommandLinkId, string> links = [];
        public TaskDialog(string title) { }
        public bool TitleAutoPrefix { get; set; }
        public string MainInstruction { get; set; }
        public string MainContent { get; set; }
        public string ExpandedContent { get; set; }
        public TaskDialogCommonButtons CommonButtons { get; set; }
        public TaskDialogResult DefaultButton { get; set; }
        public void Dispose() { }

        public void AddCommandLink(TaskDialogCommandLinkId id, string mainContent) => links[id] =
            mainContent == "" || mainContent.Contains('\n') ? throw new Failure.ArgumentException("Empty, or with a newline.") : mainContent;

        public TaskDialogResult Show()
        {
            User.Dialogs.Add([MainInstruction, MainContent, ExpandedContent ?? "", .. links.Values]);
            var link = links.FirstOrDefault(link => User.Answers.Count > 0 && link.Value.Contains(User.Answers.Peek()));
            if (link.Value == null) return TaskDialogResult.Close;
            User.Answers.Dequeue();
            return (TaskDialogResult)link.Key;
        }
    }

    public class FileDialog : IDisposable
    {
        ModelPath chosen;

        internal FileDialog(string filter)
        {
            if (!filter.Contains('|')) throw new Failure.ArgumentException("Not a valid filter string.");
        }

        public string Title { get; set; }
        public ModelPath GetSelectedModelPath() => chosen;
        public void Dispose() { }

        public ItemSelectionDialogResult Show()
        {
            chosen = User.Answers.TryDequeue(out var path) ? new() { Text = path } : null;
            return chosen == null ? ItemSelectionDialogResult.Canceled : ItemSelectionDialogResult.Confirmed;
        }
    }

    public class FileOpenDialog(string filter) : FileDialog(filter);
    public class FileSaveDialog(string filter) : FileDialog(filter) { public string InitialFileName { get; set; } }
}

namespace StandIn
{
    // The person at the screen. Not a part of Revit's API.
    public static class User
    {
        public static readonly Queue<string> Answers = [];
        public static readonly List<string[]> Dialogs = [];
        public static List<Element> Picks;
        public static XYZ LooksAt;

        public static Autodesk.Revit.UI.UIApplication Open(Document document) =>
            new() { ActiveUIDocument = document == null ? null : new(document) };
    }
}
