package vscode

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent/call"
	"safety-net/core/support/word"
)

var tools = []toolcall.Tool{
	{Names: "run_in_terminal", Script: "command", Shell: toolcall.UserShell},
	{Names: "send_to_terminal", Typed: "command", Shell: toolcall.UserShell},
	{Names: "create_and_run_task", Decode: runTask},
	{Names: "read_file view_image read_notebook_cell_output", Action: call.Read, Path: "filePath"},
	{Names: "create_file", Action: call.Write, Path: "filePath", New: "content"},
	{Names: "insert_edit_into_file edit_notebook_file", Action: call.Write, Path: "filePath", New: "code newCode"},
	{Names: "replace_string_in_file", Action: call.Edit, Path: "filePath", Old: "oldString", New: "newString"},
	{Names: "multi_replace_string_in_file", Decode: replaceMany},
	{Names: "apply_patch", Patch: true},
	{Names: "grep_search", Decode: search},
	{Names: "list_dir create_directory", Action: call.List, Path: "path dirPath"},
	// The memory tool has a "command" and a "path", which are neither a shell's nor the disk's.
	{Names: "memory file_search semantic_search search_workspace_symbols test_search get_errors manage_todo_list"},
	{Names: "runSubagent search_subagent explore_subagent execution_subagent switch_agent tool_search skill"},
	{Names: "get_terminal_output kill_terminal get_task_output github_repo github_text_search session_store_sql"},
	{Names: "vscode_askQuestions vscode_get_confirmation vscode_get_terminal_confirmation vscode_reviewPlan"},
}

// runTask reads a task, whose command is a line for the shell and whose arguments are not.
func runTask(input gjson.Result, c *call.Call) error {
	line := input.Get("task.command").Str
	for _, argument := range input.Get("task.args").Array() {
		line += " " + word.Quote(argument.String())
	}
	if folder := input.Get("workspaceFolder").Str; folder != "" {
		c.Start, c.Dir = c.Dir, folder
	}
	c.Scripts = append(c.Scripts, call.Script{Text: line})
	return nil
}

func replaceMany(input gjson.Result, c *call.Call) error {
	for _, edit := range input.Get("replacements").Array() {
		c.Files = append(c.Files, call.File{
			Action: call.Edit, Path: edit.Get("filePath").Str,
			Old: edit.Get("oldString").Str, New: edit.Get("newString").Str,
		})
	}
	return nil
}

// search reads a search of the workspace, which a path or a pattern may narrow.
func search(input gjson.Result, c *call.Call) error {
	file := toolcall.SearchOf(input.Get("includePattern").Str)
	file.Query = toolcall.QueryOf(input, false)
	c.Files = append(c.Files, file)
	return nil
}
