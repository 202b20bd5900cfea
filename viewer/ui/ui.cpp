#include "viewer/ui/ui.h"

#include <algorithm>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <cfloat>
#include <cstdarg>
#include <cstdio>
#include <imgui.h>
#include <unistd.h>

namespace
{

const ImVec4 accent(0.80F, 0.25F, 0.33F, 1);
const float font_size = 15;

/* ImGui's own small font serves where the system has none of these. */
void load_font(float pixels)
{
    static const char *const paths[] = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                        "/usr/share/fonts/TTF/DejaVuSans.ttf"};
    static const ImWchar letters[] = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x207F, 0};
    ImFontConfig config;
    config.SizePixels = pixels;
    for (const char *path : paths)
        if (access(path, R_OK) == 0 &&
            ImGui::GetIO().Fonts->AddFontFromFileTTF(path, pixels, nullptr, letters))
            return;
    ImGui::GetIO().Fonts->AddFontDefault(&config);
}

void paint(float grey, ImGuiCol one, ImGuiCol two, ImGuiCol three)
{
    ImVec4 *colors = ImGui::GetStyle().Colors;
    colors[one] = ImVec4(grey, grey + 0.01F, grey + 0.03F, 1);
    colors[two] = ImVec4(grey + 0.07F, grey + 0.08F, grey + 0.10F, 1);
    colors[three] = ImVec4(grey + 0.12F, grey + 0.13F, grey + 0.15F, 1);
}

void set_style(float scale)
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = ImVec2(10, 8);
    style.FramePadding = ImVec2(8, 4);
    style.ItemSpacing = ImVec2(6, 5);
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 4;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
    paint(0.19F, ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive);
    paint(0.23F, ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive);
    paint(0.16F, ImGuiCol_Header, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive);
    paint(0.16F, ImGuiCol_Tab, ImGuiCol_TabHovered, ImGuiCol_TabActive);
    paint(0.11F, ImGuiCol_WindowBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive);
    style.Colors[ImGuiCol_PopupBg] = ImVec4(0.14F, 0.15F, 0.17F, 1);
    style.Colors[ImGuiCol_Text] = ImVec4(0.91F, 0.92F, 0.93F, 1);
    style.Colors[ImGuiCol_TextDisabled] = ImVec4(0.62F, 0.64F, 0.68F, 1);
    style.Colors[ImGuiCol_ModalWindowDimBg] = ImVec4(0, 0, 0, 0.45F);
    style.Colors[ImGuiCol_CheckMark] = style.Colors[ImGuiCol_SliderGrabActive] =
        ImVec4(0.96F, 0.45F, 0.52F, 1);
    style.Colors[ImGuiCol_PlotHistogram] = accent;
    style.Colors[ImGuiCol_SliderGrab] = ImVec4(accent.x, accent.y, accent.z, 0.7F);
}

ImVec2 point(spot at)
{
    return ImVec2(at.x, at.y);
}

ImU32 packed(ink color)
{
    return ImGui::GetColorU32(ImVec4(color.red, color.green, color.blue, color.alpha));
}

void wrapped(const ImVec4 &color, const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", text);
    ImGui::PopStyleColor();
}

/* Until the style is popped. */
void narrow_tabs()
{
    ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(padding.x / 2, padding.y));
}

bool has_window()
{
    return ImGui::GetIO().BackendPlatformName != nullptr;
}

} // namespace

bool ui_open(GLFWwindow *window, float scale, float sharpness)
{
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().FontGlobalScale = 1 / sharpness;
    load_font(font_size * scale * sharpness);
    set_style(scale);
    return (!window || ImGui_ImplGlfw_InitForOpenGL(window, false)) &&
           ImGui_ImplOpenGL3_Init("#version 330 core");
}

void ui_close()
{
    if (!ImGui::GetCurrentContext())
        return;
    if (ImGui::GetIO().BackendRendererName)
        ImGui_ImplOpenGL3_Shutdown();
    if (has_window())
        ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void ui_feed_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    ImGui_ImplGlfw_KeyCallback(window, key, scancode, action, modifiers);
}

void ui_feed_character(GLFWwindow *window, unsigned character)
{
    ImGui_ImplGlfw_CharCallback(window, character);
}

void ui_feed_scroll(GLFWwindow *window, double amount)
{
    ImGui_ImplGlfw_ScrollCallback(window, 0, amount);
}

void ui_begin_frame(spot size, spot mouse, const bool buttons[3])
{
    ImGuiIO &io = ImGui::GetIO();
    ImGui_ImplOpenGL3_NewFrame();
    if (has_window())
        ImGui_ImplGlfw_NewFrame();
    io.DisplaySize = point(size);
    io.MousePos = point(mouse);
    for (int i = 0; i < 3; i++)
        io.MouseDown[i] = buttons[i];
    ImGui::NewFrame();
}

void ui_end_frame()
{
    ImGui::Render();
}
void ui_draw()
{
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}
bool ui_wants_mouse()
{
    return ImGui::GetIO().WantCaptureMouse;
}
bool ui_wants_keys()
{
    return ImGui::GetIO().WantCaptureKeyboard;
}
bool ui_is_held()
{
    return ImGui::IsAnyItemActive();
}
float ui_em()
{
    return ImGui::GetFontSize();
}

float ui_text_width(const char *text)
{
    return ImGui::CalcTextSize(text).x;
}

void ui_begin_panel(const char *name, area place)
{
    ImGui::SetNextWindowPos(ImVec2(place.x, place.y));
    ImGui::SetNextWindowSize(ImVec2(place.width, place.height));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollWithMouse);
}

void ui_end_panel()
{
    ImGui::End();
}
void ui_begin_scroll(const char *name)
{
    ImGui::BeginChild(name, ImVec2(0, 0), false, ImGuiWindowFlags_NavFlattened);
}
void ui_end_scroll()
{
    ImGui::EndChild();
}

bool ui_begin_dialog(const char *title, bool open)
{
    if (open)
        ImGui::OpenPopup(title);
    if (!ImGui::IsPopupOpen(title))
        return false;
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always,
                            ImVec2(0.5F, 0.5F));
    return ImGui::BeginPopupModal(title, &open,
                                  ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar);
}

void ui_end_dialog()
{
    ImGui::EndPopup();
}
void ui_begin_tabs()
{
    narrow_tabs();
    ImGui::BeginTabBar("tabs");
    ImGui::PopStyleVar();
}

bool ui_begin_tab(const char *label, bool choose)
{
    narrow_tabs();
    bool open = ImGui::BeginTabItem(label, nullptr, choose ? ImGuiTabItemFlags_SetSelected : 0);
    ImGui::PopStyleVar();
    return open;
}

void ui_end_tab()
{
    ImGui::EndTabItem();
}
void ui_end_tabs()
{
    ImGui::EndTabBar();
}

bool ui_begin_choice(const char *label, const char *chosen)
{
    return ImGui::BeginCombo(label, chosen, ImGuiComboFlags_HeightLarge);
}

bool ui_option(const char *label, bool chosen)
{
    return ImGui::Selectable(label, chosen);
}
void ui_end_choice()
{
    ImGui::EndCombo();
}
void ui_push_id(int number)
{
    ImGui::PushID(number);
}
void ui_pop_id()
{
    ImGui::PopID();
}
void ui_begin_disabled(bool disabled)
{
    ImGui::BeginDisabled(disabled);
}
void ui_end_disabled()
{
    ImGui::EndDisabled();
}
void ui_same_line()
{
    ImGui::SameLine();
}
void ui_gap()
{
    ImGui::SameLine(0, 1.3F * ui_em());
}
void ui_width(float ems)
{
    ImGui::SetNextItemWidth(ems * ui_em());
}
void ui_focus_next()
{
    ImGui::SetKeyboardFocusHere();
}

void ui_tip(const char *text)
{
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(22 * ui_em());
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool ui_header(const char *label, bool open)
{
    return ImGui::CollapsingHeader(label, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void ui_label(const char *label, bool marked)
{
    float column = 0.46F * ImGui::GetContentRegionAvail().x;
    ImVec2 start = ImGui::GetCursorScreenPos();
    ImGui::AlignTextToFramePadding();
    ImGui::PushClipRect(start, ImVec2(start.x + column - 2, start.y + 2 * ui_em()), true);
    ImGui::TextColored(ImGui::GetStyle().Colors[marked ? ImGuiCol_Text : ImGuiCol_TextDisabled],
                       "%s", label);
    ImGui::PopClipRect();
    ImGui::SameLine(column);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void ui_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextV(format, arguments);
    va_end(arguments);
}

void ui_note(const char *text)
{
    wrapped(ImGui::GetStyle().Colors[ImGuiCol_TextDisabled], text);
}
void ui_warning(const char *text)
{
    wrapped(ImVec4(1, 0.62F, 0.55F, 1), text);
}

void ui_bar(const char *label, double share, const char *figure)
{
    ui_label(label, true);
    ImGui::ProgressBar(static_cast<float>(share), ImVec2(-FLT_MIN, 0), figure);
}

bool ui_button(const char *label, bool lit)
{
    const ImVec4 *colors = ImGui::GetStyle().Colors;
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? accent : colors[ImGuiCol_Button]);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit ? accent : colors[ImGuiCol_ButtonHovered]);
    bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    return pressed;
}

bool ui_switch(const char *label, bool *on)
{
    return ImGui::Checkbox(label, on);
}

/* What is typed is held back until it is whole: on its way to 50000 it is 5. */
bool ui_numbers(const char *label, double *numbers, int count, double speed, const char *format)
{
    static ImGuiID typed_in = 0;
    static double typed[3];
    ImGuiID id = ImGui::GetID(label);
    double shown[3];
    std::copy_n(typed_in == id ? typed : numbers, count, shown);
    bool changed =
        ImGui::DragScalarN(label, ImGuiDataType_Double, shown, count, static_cast<float>(speed),
                           nullptr, nullptr, format, ImGuiSliderFlags_NoRoundToFormat);
    if (!changed && typed_in != id)
        return false;
    bool typing = ImGui::IsItemActive() && ImGui::GetIO().WantTextInput;
    typed_in = typing ? id : 0;
    std::copy_n(shown, count, typing ? typed : numbers);
    return !typing;
}

bool ui_slider(const char *label, double *number, double least, double most, const char *format)
{
    return ImGui::SliderScalar(label, ImGuiDataType_Double, number, &least, &most, format,
                               ImGuiSliderFlags_AlwaysClamp);
}

bool ui_color(const char *label, double color[3])
{
    float parts[] = {static_cast<float>(color[0]), static_cast<float>(color[1]),
                     static_cast<float>(color[2])};
    bool changed = ImGui::ColorEdit3(label, parts, ImGuiColorEditFlags_DisplayHex);
    for (int i = 0; changed && i < 3; i++)
        color[i] = parts[i];
    return changed;
}

bool ui_input(const char *label, const char *hint, char *text, size_t size, bool at_once)
{
    return ImGui::InputTextWithHint(label, hint, text, size,
                                    ImGuiInputTextFlags_AutoSelectAll |
                                        (at_once ? 0 : ImGuiInputTextFlags_EnterReturnsTrue));
}

bool ui_timeline(int *frame, int reached, int last)
{
    char format[64];
    snprintf(format, sizeof format, "frame %%d of %d", last);
    bool moved =
        ImGui::SliderInt("##timeline", frame, 0, last, format, ImGuiSliderFlags_AlwaysClamp);
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    float share = last > reached ? static_cast<float>(reached) / static_cast<float>(last) : 1;
    ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(low.x, high.y - 0.2F * ui_em()),
                                              ImVec2(low.x + share * (high.x - low.x), high.y),
                                              ImGui::GetColorU32(accent));
    return moved;
}

void ui_begin_clip(area place)
{
    ImGui::GetBackgroundDrawList()->PushClipRect(
        ImVec2(place.x, place.y), ImVec2(place.x + place.width, place.y + place.height));
}

void ui_end_clip()
{
    ImGui::GetBackgroundDrawList()->PopClipRect();
}

void ui_triangle(const spot corners[3], const ink inks[3])
{
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->PrimReserve(3, 3);
    for (int i = 0; i < 3; i++)
        list->PrimVtx(point(corners[i]), ImGui::GetFontTexUvWhitePixel(), packed(inks[i]));
}

void ui_line(spot from, spot to, ink color, float width)
{
    ImGui::GetBackgroundDrawList()->AddLine(point(from), point(to), packed(color), width);
}

void ui_circle(spot center, float radius, ink color)
{
    ImGui::GetBackgroundDrawList()->AddCircle(point(center), radius, packed(color), 0,
                                              0.12F * ui_em());
}

void ui_box(area place, ink left, ink right, float rounding)
{
    ImVec2 low(place.x, place.y), high(place.x + place.width, place.y + place.height);
    if (rounding > 0)
        ImGui::GetBackgroundDrawList()->AddRectFilled(low, high, packed(left), rounding);
    else
        ImGui::GetBackgroundDrawList()->AddRectFilledMultiColor(
            low, high, packed(left), packed(right), packed(right), packed(left));
}

void ui_write(spot at, float align, ink color, const char *text)
{
    at.x -= align * ImGui::CalcTextSize(text).x;
    ImGui::GetBackgroundDrawList()->AddText(point(at), packed(color), text);
}
