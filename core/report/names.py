"""The report's sheets, columns and words. Next month's report reads them back, so they are a stored format."""

from enum import StrEnum

from core.charts import Tone

WORK_LIST = "问题台区"
STATIONS = "供电所排名"
TRACKING = "治理跟踪"
SUSPECTS = "疑似用户"
COVERAGE = "分析情况"
AREAS = "台区一览"

RANK = "序号"
PROBLEMS = "问题"
STATUS = "状态"
EVIDENCE = "依据"
REMEDY = "建议措施"
FINDING, OWNER = "核查结果", "责任人"
TYPED = (FINDING, OWNER, "完成日期")
FIRST_DAY, LAST_DAY, SCOPE = "开始日期", "结束日期", "范围"
WHOLE = "全部台区"
NO_STATION = "（未填）"
# In 治理跟踪: the meters to read before a voltage problem can be judged again. They are customers' IDs, or OUTLET.
WITNESSES, OUTLET = "待补曲线", "配变出口"


class Trouble(StrEnum):
    HIGH_LOSS = "高损"
    OVER_BAND = "超出合理区间"
    NEGATIVE_LOSS = "负损"
    NO_RATE = "不可算"
    SUSPECT = "有疑似用户"
    LOW_VOLTAGE = "低电压"
    HIGH_VOLTAGE = "过电压"
    HEAVY_LOAD = "重过载"
    IMBALANCE = "三相不平衡"


class Status(StrEnum):
    NEW = "新增"
    LASTING = "持续"
    UNKNOWN = "无法判断"  # it was listed last period, and this period's data cannot tell
    RECOVERED = "已恢复"


STATUS_TONES = {
    Status.NEW.value: Tone.WARNING,
    Status.LASTING.value: Tone.BAD,
    Status.UNKNOWN.value: Tone.MUTED,
    Status.RECOVERED.value: Tone.GOOD,
}
