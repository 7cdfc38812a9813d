// What the core needs from Python: exceptions, Ctrl-C and reusable workspaces.
#pragma once

#include <Python.h>

#include <memory>
#include <vector>

#include "base/error.h"
#include "base/workspace.h"

namespace pv::host {

inline PyObject* parameter_error = nullptr;
inline unsigned long main_thread = 0;

// Sets the Python exception for the C++ one that is being handled.
inline void raise_error() {
  try {
    throw;
  } catch (const Error& error) {
    // After an interrupt, the signal handler's exception is already set.
    if (error.status != Status::interrupted) PyErr_SetString(parameter_error, error.what());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
}

inline bool signal_handler_raised() {
  if (PyThread_get_thread_ident() != main_thread) return false;
  const PyGILState_STATE state = PyGILState_Ensure();
  const bool raised = PyErr_CheckSignals() != 0;
  PyGILState_Release(state);
  return raised;
}

// Fresh pages would cost more than the features of a short clip, so workspaces are reused. The
// GIL guards the idle ones. Only the pages that a call has touched take up memory.
constexpr Index kWorkspaceBytes = Index{16} << 20;
constexpr std::size_t kMaxIdleWorkspaces = 16;
inline std::vector<std::unique_ptr<Workspace>> idle_workspaces;

inline Workspace* borrow_workspace() {
  idle_workspaces.reserve(kMaxIdleWorkspaces);  // so that giving one back cannot fail
  if (idle_workspaces.empty()) return new Workspace(kWorkspaceBytes, signal_handler_raised);
  Workspace* workspace = idle_workspaces.back().release();
  idle_workspaces.pop_back();
  return workspace;
}

inline void return_workspace(Workspace* workspace) {
  if (idle_workspaces.size() < kMaxIdleWorkspaces) idle_workspaces.emplace_back(workspace);
  else delete workspace;
}

}  // namespace pv::host
